import { expect } from 'vitest'
import type { Finding } from '../../lib/model/finding.ts'

/** Holds a run's findings against what a case of `test/servers/live-cases.mjs` expects. */
export function expectCase({ expect: worst, mentions }: { expect: string; mentions: RegExp }, findings: Finding[]) {
  const messages = (severity: string) =>
    findings.filter((finding) => finding.severity === severity).map(({ code, message }) => `${code}: ${message}`)
  if (worst !== 'error') expect(messages('error')).toEqual([])
  if (worst === 'clean') expect(messages('warning')).toEqual([])
  else {
    const named = findings.some(({ severity, message }) => severity === worst && mentions.test(message))
    expect(named, `no ${worst} matches ${mentions} in:\n${messages(worst).join('\n')}`).toBe(true)
  }
}
