import { listSome, quote } from '../../base/text.ts'
import { defineRules } from '../../model/rule.ts'
import { brief } from '../schema/validity.ts'
import { TOOLS_SPEC, type ToolSubject } from './subject.ts'

const MAX_NAME_LENGTH = 128

export const NAME_RULES = defineRules(
  { family: 'tool', severity: 'warning', source: `${TOOLS_SPEC}#tool-names` },
  {
    nameRequired: {
      code: 'tool/name-required',
      severity: 'error',
      title: 'A tool has no name',
      fix: 'Give the tool a name, such as "find_books".',
      *check({ tool, name }: ToolSubject) {
        if (name) return
        yield { path: ['name'], message: `The tool's name is ${brief(tool.name)}, so no client can call it.` }
      },
    },
    nameUnique: {
      code: 'tool/name-unique',
      severity: 'error',
      title: 'Two tools have the same name',
      fix: 'Rename or remove one of them.',
    },
    nameCharset: {
      code: 'tool/name-charset',
      title: 'A name has characters that MCP advises against',
      fix: 'Use only ASCII letters, digits, "_", "-" and ".".',
      *check({ name }: ToolSubject) {
        const strays = name?.match(/[^\w.-]/gu)
        if (!strays) return
        const shown = listSome([...new Set(strays)].map((char) => quote(char)))
        yield { path: ['name'], message: `The name ${quote(name)} holds ${shown}, which hosts refuse or rewrite.` }
      },
    },
    nameLength: {
      code: 'tool/name-length',
      title: `A name is longer than ${MAX_NAME_LENGTH} characters`,
      fix: 'Shorten the name, and move the detail to the description.',
      *check({ name }: ToolSubject) {
        if (!name || name.length <= MAX_NAME_LENGTH) return
        const message = `The name has ${name.length} characters. MCP advises at most ${MAX_NAME_LENGTH}, and hosts may leave the tool out.`
        yield { path: ['name'], message }
      },
    },
    titleRedundant: {
      code: 'tool/title-redundant',
      severity: 'info',
      title: 'A title only repeats the name',
      source: TOOLS_SPEC,
      fix: 'Write a title for people, such as "Find books", or remove it.',
      aggregate: true,
      *check({ tool, name }: ToolSubject) {
        if (!name || tool.title !== name) return
        const message = 'The title repeats the name, which hosts show anyway when there is no title.'
        yield { path: ['title'], message }
      },
    },
  },
)
