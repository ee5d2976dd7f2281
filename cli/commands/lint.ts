import type { Command } from 'commander'

export function addLintCommand(_program: Command): void {}
