import type { LintResult, LintType } from '../../../lib/engine/lint/types.ts'
import { sizeByTool } from '../../../lib/format/size.ts'
import type { Finding } from '../../../lib/model/finding.ts'
import { Empty, Pill, type View } from './basics.tsx'
import { FindingList } from './findings.tsx'
import { FitList } from './tools.tsx'

export const TYPE_NAMES: Record<LintType, string> = {
  message: 'JSON-RPC message',
  tools: 'Tool definitions',
  'server-json': 'server.json',
  'client-config': 'Client config',
  payment: 'x402 payment request',
  higress: 'Higress config',
}

const MAX_SIZES = 20

/** A result, cut to what a page can show. It has no type if the text's type could not be detected. */
export interface Checked extends Omit<LintResult, 'type'> {
  type?: LintType
  /** The worst findings. */
  findings: Finding[]
  total: number
  counts: string
}

export function NothingToCheck(): View {
  return (
    <Empty title="Nothing to check yet">
      Paste a JSON-RPC message, a tool definition, a server.json, a client config, an x402 payment request or a Higress
      config. Or load an example.
    </Empty>
  )
}

export function CheckedSummary({ checked: { verdict, counts } }: { checked: Checked }): View {
  return (
    <>
      <Pill tone={verdict}>{verdict}</Pill> {counts}
    </>
  )
}

export function CheckedView({ checked }: { checked: Checked }): View {
  const { type, host, protocolVersion, findings, total, fit, tokens } = checked
  const size = sizeByTool(tokens, MAX_SIZES)
  const basis = [type && TYPE_NAMES[type], host && `for ${host}`, protocolVersion && `MCP ${protocolVersion}`]
  return (
    <>
      {type && <p class="basis hint">{`Read as: ${basis.filter(Boolean).join(', ')}`}</p>}
      {size && <p class="size hint">{`Size: ${size}`}</p>}
      <FindingList findings={findings} total={total} />
      {fit && <FitList fit={fit} />}
    </>
  )
}
