import { fromBase64 } from '../../base/bytes.ts'
import type { Path } from '../../base/json/path.ts'
import { dig, type JsonObject, listOf } from '../../base/json/value.ts'
import { pathLabel } from '../message/wording.ts'
import { RESULT, type ResultFault } from './rules.ts'

/** Each format's media type, and how its bytes begin when they are read as Latin-1. */
const FORMATS = [
  { name: 'PNG', type: /^image\/a?png$/, start: /^\x89PNG/ },
  { name: 'JPEG', type: /^image\/p?jpe?g$/, start: /^\xFF\xD8\xFF/ },
  { name: 'GIF', type: /^image\/gif$/, start: /^GIF8[79]a/ },
  { name: 'WebP', type: /^image\/webp$/, start: /^RIFF.{4}WEBP/s },
  { name: 'SVG', type: /^image\/svg/, start: /^(?:\xEF\xBB\xBF)?\s*(?:<[?!].*)?<svg\b/s },
]

const SNIFFED_CHARACTERS = 1024

function imageFault(block: unknown, path: Path): ResultFault | undefined {
  const [type, data, mimeType] = ['type', 'data', 'mimeType'].map((key) => dig(block, key))
  if (type !== 'image' || typeof data !== 'string' || typeof mimeType !== 'string') return undefined
  const head = data.slice(0, 2 * SNIFFED_CHARACTERS).replace(/\s/g, '')
  const bytes = fromBase64(head.slice(0, SNIFFED_CHARACTERS))
  if (!bytes) return undefined
  const mediaType = mimeType.replace(/;.*/s, '').trim().toLowerCase()
  const declared = FORMATS.find((format) => format.type.test(mediaType))?.name
  const actual = FORMATS.find(({ start }) => start.test(String.fromCharCode(...bytes)))?.name
  const name = pathLabel(path)
  if ((actual ?? declared) === 'SVG') {
    const message = `${name} is an SVG image, which the Anthropic API refuses on this and every later turn.`
    return { rule: RESULT.svgImage, message }
  }
  if (actual === declared && mediaType.startsWith('image/')) return undefined
  const holds = actual ? `a ${actual} image` : declared ? `no ${declared} image` : 'an image'
  const says = actual && declared ? `says ${declared}` : declared ? 'says so' : 'names another kind of file'
  const message = `${name} holds ${holds}, although its mimeType ${says}, so a model's API may refuse the request.`
  return { rule: RESULT.imageType, message }
}

/** The faults of the images in a tool's result or a prompt. */
export function* imageFaults({ content, messages }: JsonObject): Iterable<ResultFault> {
  for (const [index, block] of listOf(content).entries()) {
    const fault = imageFault(block, ['content', index])
    if (fault) yield fault
  }
  for (const [index, message] of listOf(messages).entries()) {
    const fault = imageFault(dig(message, 'content'), ['messages', index, 'content'])
    if (fault) yield fault
  }
}
