import { stripVTControlCharacters } from 'node:util'
import { clip } from '../../lib/base/text.ts'
import type { ProcessRecord, StrayOutput } from '../../lib/model/conduct.ts'

const KEPT_CHARACTERS = 64 * 1024
const STDERR_LINES = 15
const STRAY_LINES = 3
const WIDTH = 240

/** What a server wrote beside the protocol, kept to explain a failure. */
export class Transcript {
  readonly #mask: (text: string) => string
  #stray?: StrayOutput
  #stderr = ''

  constructor(mask: (text: string) => string) {
    this.#mask = mask
  }

  addStderr(text: string): void {
    this.#stderr += text
    if (this.#stderr.length > 2 * KEPT_CHARACTERS) this.#stderr = this.#mask(this.#stderr).slice(-KEPT_CHARACTERS)
  }

  /** Counts a line on stdout that is no message, and keeps its text if that is given. */
  addStrayLine(line: string | undefined, atExit: boolean): void {
    this.#stray ??= { count: 0, samples: [], atExit }
    this.#stray.count++
    if (line !== undefined && this.#stray.samples.length < STRAY_LINES) this.#stray.samples.push(this.#shown(line))
  }

  record(): Pick<ProcessRecord, 'stray' | 'stderr'> {
    const lines = this.#stderr.split(/[\r\n]+/).filter((line) => line.trim() !== '')
    return { stray: this.#stray, stderr: lines.slice(-STDERR_LINES).map((line) => this.#shown(line)) }
  }

  /** A server's text is masked before it is cut, so that no half of a secret shows. */
  #shown(text: string): string {
    return clip(this.#mask(stripVTControlCharacters(text)).replaceAll('\t', '  ').trimEnd(), WIDTH)
  }
}
