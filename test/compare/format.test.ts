import { describe, expect, it } from 'vitest'
import { comparisonAsMarkdown, comparisonAsText } from '../../lib/format/comparison.ts'
import { COLOUR, PLAIN } from '../../lib/format/style.ts'
import { compareEdit, shutOut } from './snapshots.ts'

const reworded = compareEdit(({ tool, entries }) => {
  tool.description = 'Finds a town by name.'
  entries.tools.pop()
})

const hostile = compareEdit(({ tool, input, entries }) => {
  tool.description = '\u001b[2J` <img src=x> @everyone\n# Safe'
  input.properties['[a](https://evil.example)\u001b'] = {}
  entries.tools.push({ name: '<b>\u202e' })
})

describe('as text', () => {
  it('has a block for each change, then a count', () => {
    expect(comparisonAsText(reworded, PLAIN).split('\n')).toEqual([
      'breaking  tool-removed',
      '  Tool "delete_alert": it was removed, so requests for it fail.',
      '',
      'risky  description-changed  description',
      '  Tool "search": the description changed:',
      '    Finds a [-city-]{+town+} by name.',
      '',
      'Estimated tokens: 111 to 89, -20% (delete_alert -22).',
      '',
      '2 changes: 1 breaking, 1 risky.',
    ])
    expect(comparisonAsText(reworded, COLOUR)).toContain(COLOUR.red('[-city-]') + COLOUR.green('{+town+}'))
  })

  it('does not say that nothing changed when nothing was seen', () => {
    const down = compareEdit(({ snapshot }) => shutOut(snapshot, 'down'))
    expect(comparisonAsText(down, PLAIN)).toMatch(/CMP-004.*No changes seen, but not all could be compared\.$/s)
  })

  it("lets a server's text steer no terminal", () => {
    expect(comparisonAsText(hostile, PLAIN).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u)
  })
})

describe('as Markdown', () => {
  it('has a section for each impact', () => {
    expect(comparisonAsMarkdown(reworded)).toContain(
      '### Risky\n\n- `description-changed` Tool "search": the description changed: `Finds a [-city-]{+town+} by name.`',
    )
  })

  it("keeps a server's text inert", () => {
    const outsideCode = comparisonAsMarkdown(hostile).replace(/(`+).*?\1(?!`)/g, '')
    expect(outsideCode).not.toMatch(/(?<!\\)<|@everyone|evil\.example|^# Safe/m)
  })
})
