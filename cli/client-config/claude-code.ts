import { existsSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { dig, objectOf } from '../../lib/base/json/value.ts'
import type { Environment } from '../stdio/launch.ts'

// What Claude Code adds to the usual config: servers for each project in ~/.claude.json, and plugins.

function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder))
}

/** The key under `projects` of this folder or its repository, and those of the other projects that have servers. */
export function projectsIn(config: unknown): { own?: string; others: string[] } {
  const keys = Object.keys(objectOf(dig(config, 'projects')))
  const keyOf = (folder: string | undefined): string | undefined => keys.find((key) => resolve(key) === folder)
  const own = keyOf(process.cwd()) ?? keyOf(repositoryOf(process.cwd()))
  const hasServers = (key: string): boolean =>
    Object.keys(objectOf(dig(config, 'projects', key, 'mcpServers'))).length > 0
  return { own, others: keys.filter((key) => key !== own && hasServers(key)) }
}

/** The variables that a plugin's config may name. Undefined if the folder is no plugin. */
export function pluginVariables(folder: string, hasBareServers: boolean): Environment | undefined {
  if (!hasBareServers && !existsSync(join(folder, '.claude-plugin'))) return undefined
  return { CLAUDE_PLUGIN_ROOT: folder, CLAUDE_PROJECT_DIR: process.cwd() }
}
