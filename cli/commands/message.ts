import type { Command } from 'commander'

export function addMessageCommand(_program: Command): void {}
