import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { CORPUS } from '../support/needs.ts'

/** Each tool list of the corpus, by its file's name. */
export function corpusToolLists(part = 'tools') {
  const folder = join(CORPUS, part)
  return readdirSync(folder).map((file) => ({
    file,
    tools: JSON.parse(readFileSync(join(folder, file), 'utf8')).tools,
  }))
}
