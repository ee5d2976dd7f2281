import { existsSync, globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { ALL_RULES } from '../../lib/engine/catalog.ts'
import { referencePages } from '../../scripts/reference.ts'
import { ROOT } from '../support/needs.ts'

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8')
const pages = globSync('docs/**/*.md', { cwd: ROOT })

describe('the manual', () => {
  it.each(Object.entries(referencePages()))('has a current %s (npm run docs writes it)', (path, text) => {
    expect(read(path)).toBe(text)
  })

  it('gives each code to one rule', () => {
    const codes = ALL_RULES.map(({ code }) => code)
    expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([])
  })

  it('lists every page in the README', () => {
    expect(pages.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([])
  })

  it.each(['README.md', ...pages])('has no dead link in %s', (page) => {
    const links = Array.from(
      read(page)
        .replace(/```[\s\S]*?```/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g),
    )
    const dead = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      if (!existsSync(join(ROOT, target))) return true
      const headings = anchor && read(target).match(/^#+ .*/gm)
      return (
        anchor &&
        !headings.some(
          (heading) =>
            heading
              .replace(/^#+ /, '')
              .toLowerCase()
              .replace(/[^\w -]/g, '')
              .replaceAll(' ', '-') === anchor,
        )
      )
    })
    expect(dead.map(([link]) => link)).toEqual([])
  })
})
