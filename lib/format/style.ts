import type { ProbeStatus } from '../model/compliance.ts'
import type { Severity, Verdict } from '../model/finding.ts'

type Paint = (text: string) => string
export type Style = Record<'bold' | 'dim' | 'red' | 'yellow' | 'green' | 'cyan', Paint>

function ansi(open: number, close: number): Paint {
  return (text) => `\u001b[${open}m${text}\u001b[${close}m`
}

const plain: Paint = (text) => text

export const PLAIN: Style = { bold: plain, dim: plain, red: plain, yellow: plain, green: plain, cyan: plain }

export const COLOUR: Style = {
  bold: ansi(1, 22),
  dim: ansi(2, 22),
  red: ansi(31, 39),
  yellow: ansi(33, 39),
  green: ansi(32, 39),
  cyan: ansi(36, 39),
}

export const TONES: Record<Severity | Verdict | ProbeStatus, keyof Style> = {
  error: 'red',
  fail: 'red',
  warning: 'yellow',
  warn: 'yellow',
  pass: 'green',
  info: 'cyan',
  unknown: 'cyan',
  skip: 'dim',
}
