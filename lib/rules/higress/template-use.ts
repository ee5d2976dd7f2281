import { plural, quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import { EVALUATION } from './rules.ts'
import { readTemplate } from './template/faults.ts'
import { DEAF_TO_PIPES, FUNCTIONS, JSON_ENCODERS } from './template/functions.ts'
import type { Command } from './template/syntax.ts'
import { type TraceStep, traceTemplate } from './template/trace.ts'
import { isCollection, readMistake, type TemplateMistake, type ToolData } from './template-data.ts'
import type { ToolTemplate } from './tool-templates.ts'

const FAILS = 'the template fails when it gets here'

function commandMistake([head, ...args]: Command, isPiped: boolean): TemplateMistake | undefined {
  if (head.kind !== 'function') {
    if (head.kind === 'nil')
      return { rule: EVALUATION.count, message: `nil cannot stand alone, so ${FAILS}.`, fix: 'Write "".' }
    if (args.length === 0 && !isPiped) return undefined
    const message = `This is a value, not a function, yet it is given ${isPiped ? 'a piped value' : 'arguments'}, so ${FAILS}.`
    return { rule: EVALUATION.count, message, fix: 'Start with the name of a function, as in {{eq .a 1}}.' }
  }
  const { name } = head
  const { least = 0, most = Infinity } = FUNCTIONS.get(name) ?? {}
  if (isPiped && (DEAF_TO_PIPES.has(name) || (name === 'printf' && args.length !== 1))) {
    const message = `In Higress, ${name} never receives a piped value, so ${args.length < least ? FAILS : 'the value is lost'}.`
    const fix = `Write the value as its last argument: {{${name} ${args.length > 0 ? '... ' : ''}VALUE}}.`
    return { rule: EVALUATION.pipe, message, fix }
  }
  const count = args.length + Number(isPiped)
  if (count >= least && count <= most) return undefined
  const wanted = `${least === most ? '' : 'at least '}${plural(least, 'argument')}`
  const given = `${count}${isPiped ? ', counting the piped value' : ''}`
  return { rule: EVALUATION.count, message: `${name} takes ${wanted} but is given ${given}, so ${FAILS}.` }
}

function mistakeIn(
  step: TraceStep,
  template: ToolTemplate,
  data: ToolData,
  defined: ReadonlySet<string>,
): TemplateMistake | undefined {
  if (step.kind === 'read') return readMistake(step, template, data)
  if (step.kind !== 'command') {
    const name = quote(step.name, 40)
    if (step.kind === 'unset-variable')
      return { rule: EVALUATION.variable, message: `${name} is not declared yet, so ${FAILS}.` }
    return defined.has(step.name)
      ? undefined
      : { rule: EVALUATION.template, message: `No template is named ${name}, so ${FAILS}.` }
  }
  const [head] = step.command
  const mistake = commandMistake(step.command, step.isPiped)
  if (mistake || head.kind !== 'function' || !JSON_ENCODERS.has(head.name)) return mistake
  if (!step.lastArgument || !isCollection(step.lastArgument, template, data)) return undefined
  const message = `Higress hands a list or a mapping to ${head.name} as JSON text, so the result is a quoted string, not a list or an object.`
  return { rule: EVALUATION.json, message }
}

/** Data that is missing is reported once for each template, where it is first read. */
export function* templateProblems(template: ToolTemplate, data: ToolData): Generator<Problem> {
  const { faults, definitions } = readTemplate(template.source, template.name)
  if (faults.length > 0) {
    data.usesAllArgs ||= template.sees === 'call'
    return
  }
  const missing = new Set<string>()
  for (const step of traceTemplate(template.source)) {
    const mistake = mistakeIn(step, template, data, definitions)
    if (!mistake || missing.has(mistake.message)) continue
    if (step.kind === 'read') missing.add(mistake.message)
    yield { ...mistake, path: template.path, index: step.kind === 'command' ? step.command[0].offset : step.offset }
  }
}
