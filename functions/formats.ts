import * as z from 'zod'
import type { Comparison } from '../lib/compare/types.ts'
import { type ChangelogContext, comparisonAsChangelog } from '../lib/format/changelog.ts'
import { type Renderers, render } from '../lib/format/render.ts'
import { COMPARISON_RENDERERS } from '../lib/format/renderers.ts'
import type { AppContext } from './context.ts'

/** The formats that the API serves besides JSON. */
const MEDIA_TYPES = { text: 'text/plain', markdown: 'text/markdown' } as const
type TextFormat = keyof typeof MEDIA_TYPES

export const TEXT_TYPES = Object.values(MEDIA_TYPES)

export const formatField = z
  .enum(['json', ...(Object.keys(MEDIA_TYPES) as TextFormat[])])
  .optional()
  .describe('`json` by default. The others are for people.')

export const FormatQuery = z.object({ format: formatField })

export const ComparisonFormatQuery = z.object({
  format: z
    .enum([...formatField.unwrap().options, 'changelog'])
    .optional()
    .describe('`json` by default. The others are for people: `changelog` gives release notes in Markdown.'),
})

export async function respondAs<Result extends object>(
  c: AppContext,
  format: z.output<typeof formatField>,
  result: Result,
  renderers: Renderers<Result>,
): Promise<Response> {
  if (format === undefined || format === 'json') return c.json(result as object)
  return c.body(await render(renderers[format], result), 200, {
    'content-type': `${MEDIA_TYPES[format]}; charset=UTF-8`,
  })
}

/** A comparison, which has one format more. */
export function respondWithComparison(
  c: AppContext,
  format: z.output<typeof ComparisonFormatQuery>['format'],
  comparison: Comparison,
  context: ChangelogContext,
): Promise<Response> {
  if (format !== 'changelog') return respondAs(c, format, comparison, COMPARISON_RENDERERS)
  const markdown = (): string => comparisonAsChangelog(comparison, context)
  return respondAs(c, 'markdown', comparison, { ...COMPARISON_RENDERERS, markdown })
}
