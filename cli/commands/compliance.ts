import type { Command } from 'commander'

export function addComplianceCommand(_program: Command): void {}
