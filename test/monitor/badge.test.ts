import { expect, it } from 'vitest'
import { badgeSvg, stateBadge } from '../../lib/monitor/badge.ts'

it('gives each verdict a colour of its own that SVG knows', () => {
  const verdicts = ['pass', 'warn', 'fail', 'unknown'] as const
  const fills = verdicts.map((verdict) => /fill="([^"]*)" x=/.exec(badgeSvg(stateBadge('up', verdict, 1)))[1])
  expect(fills).toEqual(['#3C1', '#DB1', '#E43', '#999'])
})

it('keeps text as text', () => {
  const svg = badgeSvg({ schemaVersion: 1, label: '<b>', message: '"><script>&', color: 'red' })
  expect(svg).toContain('&quot;&gt;&lt;script&gt;&amp;')
  expect(svg).not.toMatch(/<script|<b>/)
})
