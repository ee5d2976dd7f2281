import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ALL_RULES } from '../../lib/engine/catalog.ts'
import { anchorOf, referencePages } from '../../scripts/reference.ts'
import { ROOT } from '../support/needs.ts'

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8')
const pages = globSync('docs/**/*.md', { cwd: ROOT })
const rulePages = pages.filter((page) => dirname(page) === 'docs/reference/rules')

const prose = (page: string) => read(page).replace(/```[\s\S]*?```/g, '')

/** A page's links within the repository, with each target as a path from the root. */
const linksOf = (page: string) =>
  Array.from(prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g), ([, path, anchor]) => ({
    target: path ? join(dirname(page), path) : page,
    anchor,
  }))

const anchorsOf = (page: string) => Array.from(prose(page).matchAll(/^#+ (.*)/gm), ([, heading]) => anchorOf(heading))

describe('the manual', () => {
  it.each(Object.entries(referencePages()))('has a current %s (npm run docs writes it)', (path, text) => {
    expect(read(path)).toBe(text)
  })

  it('gives each code to one rule', () => {
    const codes = ALL_RULES.map(({ code }) => code)
    expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([])
  })

  it('has a guide and a reference, and no page outside them', () => {
    expect(new Set(pages.map(dirname))).toEqual(new Set(['docs/guide', 'docs/reference', 'docs/reference/rules']))
  })

  it('lists every page in the README, but for the pages of the rules', () => {
    const listed = linksOf('README.md').map(({ target }) => target)
    expect(pages.filter((page) => !listed.includes(page))).toEqual(rulePages)
  })

  it('leads from the index of the rules to one entry for each', () => {
    const entries = rulePages.flatMap((page) =>
      anchorsOf(page)
        .slice(1)
        .map((anchor) => `${page}#${anchor}`),
    )
    const links = linksOf('docs/reference/rules.md').filter(({ target }) => rulePages.includes(target))
    expect(new Set(entries).size).toBe(ALL_RULES.length)
    expect(links.map(({ target, anchor }) => `${target}#${anchor}`).sort()).toEqual(entries.sort())
  })

  it.each(['README.md', ...pages])('has no dead link in %s', (page) => {
    const isDead = ({ target, anchor }) =>
      !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor))
    expect(linksOf(page).filter(isDead)).toEqual([])
  })

  it.each(['README.md', ...pages])('names only files that exist in %s', (page) => {
    const paths = read(page).match(/(?<=[`\s])(?:examples|lib|cli|cron|functions|scripts|test)\/[\w./-]*[\w/]/g) ?? []
    expect(paths.filter((path) => !existsSync(join(ROOT, path)))).toEqual([])
  })

  it.each([
    ['limits', /^#+ Limits$|\| Limit \|/m],
    ['exit-codes', /^#+ Exit codes$|\| Exit code \||\bexits (with )?\d|exit code is \d/im],
  ])('states %s on one page', (name, statement) => {
    expect(pages.filter((page) => statement.test(read(page)))).toEqual([`docs/reference/${name}.md`])
  })
})
