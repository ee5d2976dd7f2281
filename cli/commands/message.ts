import { type Command, Option } from 'commander'
import type { CheckMessageOptions } from '../../lib/engine/message.ts'
import { checkMessage } from '../../lib/engine/message.ts'
import { countFindings, findingsAsMarkdown, findingsAsText } from '../../lib/format/findings.ts'
import { findingsAsJunit } from '../../lib/format/junit.ts'
import { findingsAsSarif } from '../../lib/format/sarif.ts'
import { REVISIONS } from '../../lib/model/revisions.ts'
import { inputName, readInput } from '../input.ts'
import { asJson, emit, exitCodeOf, type OutputFlags, withOutputFlags } from '../output.ts'

type MessageFlags = OutputFlags & Omit<CheckMessageOptions, 'text'>

async function runMessage(path: string, flags: MessageFlags): Promise<void> {
  const { protocolVersion, mode, method } = flags
  const { text } = await readInput(path)
  const { verdict, findings } = checkMessage({ text, protocolVersion, mode, method })
  const summary = `${countFindings(findings)} against MCP ${protocolVersion}`
  await emit(flags, {
    text: (style) => `${findingsAsText(findings, style)}\n\n${style.bold(verdict)}: ${summary}`.trimStart(),
    markdown: () => `**${verdict}**: ${summary}\n\n${findingsAsMarkdown(findings)}`,
    json: () => asJson({ verdict, findings }),
    sarif: () => findingsAsSarif(findings, path === '-' ? undefined : path),
    junit: () => findingsAsJunit(inputName(path), findings),
  })
  process.exitCode = exitCodeOf(verdict)
}

export function define(command: Command): void {
  command
    .description('check one MCP message or tool definition, offline')
    .argument('<file>', 'a JSON file, or - for standard input')
    .addOption(
      new Option('--protocol-version <version>', 'the MCP revision to check against')
        .choices(REVISIONS)
        .makeOptionMandatory(),
    )
    .addOption(new Option('--mode <mode>', 'what the file holds').choices(['message', 'tool']).default('message'))
    .option('--method <method>', 'for a response, the method of the request that it answers')
  withOutputFlags(command).action(runMessage)
}
