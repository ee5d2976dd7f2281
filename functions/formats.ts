import * as z from 'zod'
import { PLAIN, type Style } from '../lib/format/style.ts'
import type { AppContext } from './context.ts'

export const formatField = z
  .enum(['json', 'text', 'markdown'])
  .optional()
  .describe('`json` by default. The others are for people.')

export const FormatQuery = z.object({ format: formatField })

export const TEXT_TYPES = ['text/plain', 'text/markdown'] as const

interface Renderers<T> {
  text(value: T, style: Style): string
  markdown(value: T): string
}

const asLines = (text: string): string => `${text.trimEnd()}\n`

export function respondAs<T extends object>(
  c: AppContext,
  format: z.output<typeof formatField>,
  value: T,
  renderers: Renderers<T>,
): Response {
  if (format === 'text') return c.text(asLines(renderers.text(value, PLAIN)))
  if (format !== 'markdown') return c.json(value as object)
  return c.body(asLines(renderers.markdown(value)), 200, { 'content-type': 'text/markdown; charset=UTF-8' })
}
