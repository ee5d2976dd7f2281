import { listSome, quote } from '../../base/text.ts'
import type { Check, Rule } from '../../model/rule.ts'
import { brief } from '../schema/validity.ts'
import { TOOLS_SPEC, type ToolSubject } from './subject.ts'

const source = `${TOOLS_SPEC}#tool-names`
const MAX_NAME_LENGTH = 128

export const NAME_REQUIRED: Check<ToolSubject> = {
  code: 'tool/name-required',
  severity: 'error',
  title: 'A tool has no name',
  source,
  fix: 'Give the tool a name, such as "find_books".',
  *check({ tool, name }) {
    if (name) return
    yield { path: ['name'], message: `The tool's name is ${brief(tool.name)}, so no client can call it.` }
  },
}

export const NAME_UNIQUE: Rule = {
  code: 'tool/name-unique',
  severity: 'error',
  title: 'Two tools have the same name',
  source,
  fix: 'Rename or remove one of them.',
}

export const NAME_CHECKS: readonly Check<ToolSubject>[] = [
  NAME_REQUIRED,
  {
    code: 'tool/name-charset',
    severity: 'warning',
    title: 'A name has characters that MCP advises against',
    source,
    fix: 'Use only ASCII letters, digits, "_", "-" and ".".',
    *check({ name }) {
      const strays = name?.match(/[^\w.-]/gu)
      if (!strays) return
      const shown = listSome([...new Set(strays)].map((char) => quote(char)))
      yield { path: ['name'], message: `The name ${quote(name)} holds ${shown}, which hosts refuse or rewrite.` }
    },
  },
  {
    code: 'tool/name-length',
    severity: 'warning',
    title: `A name is longer than ${MAX_NAME_LENGTH} characters`,
    source,
    fix: 'Shorten the name, and move the detail to the description.',
    *check({ name }) {
      if (!name || name.length <= MAX_NAME_LENGTH) return
      const message = `The name has ${name.length} characters. MCP advises at most ${MAX_NAME_LENGTH}, and hosts may leave the tool out.`
      yield { path: ['name'], message }
    },
  },
  {
    code: 'tool/title-redundant',
    severity: 'info',
    title: 'A title only repeats the name',
    source: TOOLS_SPEC,
    fix: 'Write a title for people, such as "Find books", or remove it.',
    aggregate: true,
    *check({ tool, name }) {
      if (!name || tool.title !== name) return
      yield { path: ['title'], message: 'The title repeats the name, which hosts show anyway when there is no title.' }
    },
  },
]
