import { stripVTControlCharacters } from 'node:util'
import { clip, plural } from '../../lib/base/text.ts'

const KEPT_CHARACTERS = 64 * 1024
const STDERR_LINES = 15
const STRAY_LINES = 3
const WIDTH = 240

/** What a server wrote beside the protocol, kept to explain a failure. */
export class Transcript {
  readonly #mask: (text: string) => string
  readonly #strays: string[] = []
  #strayCount = 0
  #stderr = ''

  constructor(mask: (text: string) => string) {
    this.#mask = mask
  }

  get hasStrayOutput(): boolean {
    return this.#strayCount > 0
  }

  addStderr(text: string): void {
    this.#stderr += text
    if (this.#stderr.length > 2 * KEPT_CHARACTERS) this.#stderr = this.#mask(this.#stderr).slice(-KEPT_CHARACTERS)
  }

  addStrayLine(line: string): void {
    if (this.#strayCount++ < STRAY_LINES) this.#strays.push(line)
  }

  /** A server's text, safe to print. It is masked before it is cut, so that no half of a secret shows. */
  shown(text: string): string {
    return clip(this.#mask(stripVTControlCharacters(text)).replaceAll('\t', '  ').trimEnd(), WIDTH)
  }

  lines(): string[] {
    const quoted = (lines: readonly string[]): string[] => lines.map((line) => `  | ${this.shown(line)}`)
    const strays = `The server wrote ${plural(this.#strayCount, 'line')} of other text to stdout, which must carry only MCP messages, one a line. Some clients disconnect over this, so log to stderr. The text begins:`
    const stderr = this.#stderr.split(/[\r\n]+/).filter((line) => line.trim() !== '')
    return [
      ...(this.hasStrayOutput ? [strays, ...quoted(this.#strays)] : []),
      ...(stderr.length > 0 ? ['The end of its stderr:', ...quoted(stderr.slice(-STDERR_LINES))] : []),
    ]
  }
}
