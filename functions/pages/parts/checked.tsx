import { plural } from '../../../lib/base/text.ts'
import type { LintResult, LintType } from '../../../lib/engine/lint/types.ts'
import { sizeByTool } from '../../../lib/format/size.ts'
import type { Finding } from '../../../lib/model/finding.ts'
import { Empty, Pill, type View } from './basics.tsx'
import { FindingList, FindingLocation } from './findings.tsx'
import { type FitSummary, FitTable } from './fit-table.tsx'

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
export interface Checked extends Omit<LintResult, 'type' | 'fit'> {
  type?: LintType
  /** The worst findings. */
  findings: Finding[]
  total: number
  /** How many of all the findings have edits. */
  fixable: number
  counts: string
  fit?: FitSummary
}

export function NothingToCheck(): View {
  return (
    <Empty title="Nothing to check yet">
      Paste a JSON-RPC message, a tool definition, a server.json, a client config, an x402 payment request or a Higress
      config. Or open a file, or load an example.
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

function Basis({ checked: { type, host, protocolVersion, toolCount } }: { checked: Checked }): View | null {
  if (!type) return null
  const basis = [
    TYPE_NAMES[type],
    toolCount && plural(toolCount, 'tool'),
    host && `for ${host}`,
    protocolVersion && `MCP ${protocolVersion}`,
  ]
  const advice =
    type === 'client-config' && !host ? '. Choose a Host, or complete the File path, to see what that host needs.' : ''
  return <p class="basis hint">{`Read as: ${basis.filter(Boolean).join(', ')}${advice}`}</p>
}

/** Its buttons name a finding by its index, and client/check.tsx handles them. */
export function CheckedView({ checked }: { checked: Checked }): View {
  const { findings, total, fixable, fit, tokens } = checked
  const size = sizeByTool(tokens, MAX_SIZES)
  const indexes = new Map(findings.map((finding, index) => [finding, index]))
  return (
    <div>
      <Basis checked={checked} />
      {fit && <FitTable fit={fit} />}
      {fixable > 0 && (
        <p class="fix-all">
          {`${plural(fixable, 'finding')} can be fixed for you.`}
          <button type="button" class="small primary" data-action="fix-all">
            Apply all fixes
          </button>
        </p>
      )}
      <FindingList
        findings={findings}
        total={total}
        place={(finding) =>
          finding.line && (
            <button type="button" class="link" data-finding={indexes.get(finding)}>
              <FindingLocation finding={finding} />
            </button>
          )
        }
        actions={(finding) =>
          finding.edits && (
            <button type="button" class="small" data-action="fix" data-index={indexes.get(finding)}>
              Apply fix
            </button>
          )
        }
      />
      {size && <p class="basis hint">{`Size: ${size}`}</p>}
    </div>
  )
}
