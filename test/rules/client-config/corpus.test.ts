import { readdirSync, readFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { describe, expect, it } from 'vitest'
import { toFinding } from '../../../lib/model/finish.ts'
import { checkClientConfig, looksLikeClientConfig } from '../../../lib/rules/client-config/index.ts'
import { CORPUS, hasCorpus } from '../../support/needs.ts'

const FOLDER = join(CORPUS, 'client-config')

function results(withPath: boolean) {
  const files = readdirSync(FOLDER, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  return files.map(({ parentPath, name }) => {
    const filename = relative(FOLDER, join(parentPath, name))
    const text = readFileSync(join(FOLDER, filename), 'utf8')
    return { filename, ...checkClientConfig({ text, filename: withPath ? filename : undefined }) }
  })
}

function findings(withPath: boolean) {
  const lines = results(withPath).flatMap(({ host, problems }) =>
    problems.map((problem) => toFinding(problem)).map(({ severity, code }) => `${host} ${severity} ${code}`),
  )
  return lines.sort()
}

describe.skipIf(!hasCorpus())('the client config corpus', () => {
  it('is recognised by path and by shape, and holds no secrets', () => {
    for (const { filename, host, document, secrets } of results(true)) {
      expect([Boolean(host), looksLikeClientConfig(document?.value), secrets], filename).toEqual([true, true, []])
    }
  })

  it('has no errors, three true warnings, and notes on the keys that a template leaves open', () => {
    expect(findings(true)).toEqual([
      'claude-desktop warning client-config/known-keys',
      ...Array(9).fill('cursor info client-config/placeholder'),
      'cursor warning client-config/env-refs-declared',
      'gemini-cli warning client-config/env-refs-declared',
    ])
  })

  it('without paths, has only what the shape makes certain', () => {
    expect(findings(false)).toEqual([
      'gemini-cli warning client-config/env-refs-declared',
      ...Array(9).fill('undefined info client-config/placeholder'),
      ...Array(7).fill('undefined info client-config/some-hosts'),
    ])
  })
})
