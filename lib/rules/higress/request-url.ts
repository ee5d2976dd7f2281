import { likelyMeant } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import type { Problem } from '../../model/rule.ts'
import type { RestTool } from './config.ts'
import { isUnread, pathOfKey } from './decode.ts'
import { urlFault } from './go-url.ts'
import { REQUEST } from './rules.ts'
import { readTemplate } from './template/faults.ts'
import { piecesOf } from './template/parse.ts'
import type { ToolData } from './template-data.ts'

const PLACEHOLDER = /\{([^{}]*)\}/g
const NAME_LIKE = /^[\p{L}_][\p{L}\p{Nd}_.-]*$/u

/** A stand-in value that fits a host, a port, a path and even the digits of a percent escape. */
const ANY_VALUE = '80'

/** One url that the template could give: the first branch of each block, with a stand-in for each value. */
function sampleUrl(template: string): string {
  const skipping: boolean[] = []
  let sample = ''
  for (const piece of piecesOf(template)) {
    const { kind } = piece
    const isSkipped = skipping.at(-1) ?? false
    if (kind === 'end') skipping.pop()
    else if (kind.startsWith('else')) skipping[skipping.length - 1] = true
    else if (['if', 'range', 'with', 'block', 'define'].includes(kind)) skipping.push(isSkipped || kind === 'define')
    else if (isSkipped) continue
    else if (piece.kind === 'text') sample += piece.text.replace(PLACEHOLDER, ANY_VALUE)
    // What follows a leading value may belong to its scheme, host or path, so only a path's rules are sure to hold.
    else if (!piece.pipeline?.targets.length) sample += sample ? ANY_VALUE : `/${ANY_VALUE}`
  }
  return sample
}

function malformation(sample: string): string | undefined {
  const fault = urlFault(sample)
  if (fault) return `${fault}, so the call fails or goes astray`
  const [start = ''] = sample.split(/[/?#]/, 1)
  if (start.endsWith(':') || !/[. ]/.test(start)) return undefined
  return 'starts with neither "http://", "https://" nor "/", so all of it is sent as a path'
}

function* placeholdersIn(template: string): Generator<{ name: string; index: number }> {
  for (const piece of piecesOf(template)) {
    if (piece.kind !== 'text') continue
    for (const { 1: name = '', index } of piece.text.matchAll(PLACEHOLDER)) yield { name, index: piece.offset + index }
  }
}

function* placeholderProblems({ requestTemplate: request }: RestTool, data: ToolData): Generator<Problem> {
  const { args, usedArgs } = data
  if (!args) return
  const written = new Set(Array.from(request.url.matchAll(PLACEHOLDER), ([, name]) => name))
  const pathArgs = [...args.values()].filter(({ position }) => position.toLowerCase() === 'path')
  const unplaced = new Map(pathArgs.filter(({ name }) => !written.has(name)).map((arg) => [arg.name, arg]))
  for (const { name, index } of placeholdersIn(request.url)) {
    const arg = args.get(name)
    if (arg ? arg.position.toLowerCase() === 'path' || isUnread(arg, 'position') : !NAME_LIKE.test(name)) continue
    const meant = arg ? undefined : likelyMeant(name, unplaced.keys())
    // The argument that was meant is not reported as well.
    usedArgs.add(meant ?? name)
    const message = `No argument ${quote(name)} has position: path, so the placeholder is sent as written.`
    const fix = arg ? `Set position: path on ${quote(name)}.` : meant && `Did you mean ${quote(`{${meant}}`)}?`
    yield { rule: REQUEST.placeholder, path: pathOfKey(request, 'url'), index, message, fix }
  }
  for (const [name, arg] of unplaced) {
    if (usedArgs.has(name) || data.usesAllArgs) continue
    const message = `${quote(name)} has position: path, but the url has no ${quote(`{${name}}`)}, so it is never sent.`
    yield { rule: REQUEST.placeholder, path: pathOfKey(arg, 'position'), message }
  }
}

/** This check runs after the templates were traced, since it asks `data` which arguments they use. */
export function* urlProblems(tool: RestTool, data: ToolData): Generator<Problem> {
  const { requestTemplate: request } = tool
  if (readTemplate(request.url, 'url').faults.length > 0) return
  const fault = malformation(sampleUrl(request.url))
  if (fault) {
    const fix = request.url.endsWith('\n')
      ? 'Write the url on one line, or start its block with ">-" or "|-".'
      : undefined
    yield { rule: REQUEST.malformed, path: pathOfKey(request, 'url'), message: `The url ${fault}.`, fix }
  }
  yield* placeholderProblems(tool, data)
}
