import fc from 'fast-check'
import { expect, it } from 'vitest'
import { visible } from '../../lib/base/text.ts'
import { compare } from '../../lib/compare/index.ts'
import { diffWords } from '../../lib/compare/words.ts'
import { withTools } from './snapshots.ts'

function changeOf(before, after) {
  const described = (description) => withTools([{ name: 't', description }])
  return compare({ before: described(before), after: described(after) }).changes[0]
}

it('shows whole words, with invisible characters spelled out', () => {
  const change = changeOf('Reads a file from disk.', 'Reads a filed\u202e from disk.\u{E0041}')
  expect(change.message).toBe(
    'Tool "t": the description changed: Reads a [-file -]{+filed<U+202E> +}from [-disk.-]{+disk.<U+E0041>+}',
  )
  expect(change.words.map(({ type }) => type)).toEqual(['same', 'removed', 'added', 'same', 'removed', 'added'])
  expect(change.after).toBe('Reads a filed\u202e from disk.\u{E0041}')
})

it('keeps a small edit of a long text in view', () => {
  const filler = 'word '.repeat(100_000)
  const { message } = changeOf(`${filler}old ${filler}`, `${filler}new ${filler}`)
  expect(message).toContain('word [-old-]{+new+} word')
  expect(message.length).toBeLessThan(200)
})

it('shows a text that was rewritten throughout as replaced', () => {
  const text = (letter) => Array.from({ length: 1000 }, (_, at) => letter + at).join(' ')
  const { words, message } = changeOf(text('a'), text('b'))
  expect(words).toEqual([
    { type: 'removed', text: text('a') },
    { type: 'added', text: text('b') },
  ])
  expect(message.length).toBeLessThan(1000)
})

it('gives runs that spell both texts', () => {
  const text = fc.array(fc.constantFrom('a', 'b', ' ', '\n', '😀', '😁', '\u200b')).map((parts) => parts.join(''))
  const holds = (before, after) => {
    const without = (type) => diffWords(before, after).flatMap((run) => (run.type === type ? [] : run.text))
    expect([without('added').join(''), without('removed').join('')]).toEqual([visible(before), visible(after)])
  }
  fc.assert(fc.property(text, text, holds), { seed: 7, numRuns: 1000 })
})
