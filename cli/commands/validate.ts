import type { Command } from 'commander'

export function addValidateCommand(_program: Command): void {}
