import type { Command } from 'commander'

export function addCompareCommand(_program: Command): void {}
