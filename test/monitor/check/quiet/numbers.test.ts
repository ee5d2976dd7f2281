import { describe, expect, it } from 'vitest'
import { alignNumbers, isNear, splitNumbers } from '../../../../lib/monitor/check/quiet/numbers.ts'
import { seeded } from '../../../support/seeded.ts'

describe('the numbers of a text', () => {
  it.each([
    '2026-12-25T13:29:20.123Z',
    '2026-12-25 13:29:20+01:00',
    'Fri, 25 Dec 2026 13:29:20 GMT',
    'Fri Dec 25 13:29:20 UTC 2026',
    'Friday, December 25, 2026 at 1:29 PM',
    '12/25/2026, 1:29:20\u202fPM',
    '25.12.2026',
    '13:29',
    '1,204',
    '1,204,000.50',
    '1.204.000',
    '1\u202f204',
    '12,04,000',
    '-3.5',
    '1.2k',
    '3f2a9c1e-0b7d-4c55-9e21-6a8d0c4b7f13',
  ])('count %s as one', (value) => {
    expect(splitNumbers(`Seen: ${value} (new).`)).toEqual({ words: ['Seen: ', ' (new).'], numbers: [value] })
  })

  it('stay apart in a list and in a range, and take no word with them', () => {
    expect(splitNumbers('1, 2,3 or 10-20. 5 Markets may decade').numbers).toEqual(['1', '2', '3', '10', '20', '5'])
  })

  it('give back the text when put between its words', () => {
    const random = seeded(7)
    const pieces = ['1', '204', ',', '.', ':', '-', ' ', 'T', 'Z', 'Dec', 'Fri', 'a', 'é', '2026', '\n']
    for (let round = 0; round < 500; round++) {
      const text = Array.from({ length: 30 }, () => pieces[Math.floor(random() * pieces.length)]).join('')
      const { words, numbers } = splitNumbers(text)
      expect(words.map((part, at) => part + (numbers[at] ?? '')).join('')).toBe(text)
      expect(numbers.join('')).not.toContain('\n')
    }
  })

  it('are followed past a new number', () => {
    const pairs = alignNumbers(splitNumbers('Holds 5 books.'), splitNumbers('At most 9 a day. Holds 6 books.'))
    expect(pairs).toEqual([[0, 1]])
  })

  it('are near within 10%', () => {
    expect(['11000', '9000', '11001', '8999'].map((price) => isNear(price, '10,000'))).toEqual([
      true,
      true,
      false,
      false,
    ])
  })
})
