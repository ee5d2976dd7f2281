import { parseInput } from '../../model/parse-input.ts'
import { LINT_FILE_OPTIONS } from '../option-table.ts'
import { optionsSchema } from '../options.ts'
import { misspeltOptions } from '../unknown-options.ts'
import { unknownRules } from '../unknown-rules.ts'
import { lintFile } from './file.ts'
import type { LintedFile } from './file-check.ts'
import { setUpLint } from './options.ts'
import { readSource } from './source.ts'
import type { LintArguments } from './types.ts'

const ArgumentsSchema = optionsSchema(LINT_FILE_OPTIONS)

/** `lint()`, with the lower limits that an instance sets. */
export function lintWithin(options: LintArguments, limits?: Parameters<typeof readSource>[1]): LintedFile {
  const given = parseInput(ArgumentsSchema, options)
  const aboutOptions = [...misspeltOptions(ArgumentsSchema, options), ...unknownRules(given.rules)]
  return lintFile(readSource(given, limits), { ...setUpLint(given), aboutOptions })
}
