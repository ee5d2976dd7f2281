import { defineRules, NOTHING_TO_FIX, type Rule } from '../../model/rule.ts'

/** The rules about a config's entries, and about its servers as a set. */
export const CHECK = defineRules(
  { family: 'check', severity: 'warning' },
  {
    badEntry: {
      code: 'check/bad-entry',
      severity: 'error',
      title: 'An entry names no server that can be started or reached',
      fix: 'Correct the entry. mcp-lookout lint FILE shows the place.',
    },
    unsetVariable: {
      code: 'check/unset-variable',
      title: 'An entry needs a value that was not given',
      fix: 'Set the variable, or give it with --env NAME=VALUE or --env-file FILE.',
    },
    outOfReach: {
      code: 'check/out-of-reach',
      title: 'Only its host can reach this server',
      fix: 'Check it with validate, by its HTTP URL or its command, or choose the other servers with --only.',
    },
    notChecked: {
      code: 'check/not-checked',
      title: 'We could not check a server',
      fix: 'Remove the cause that the message names, and run it again.',
    },
    headersHelper: {
      code: 'check/headers-helper',
      title: "The command that gives a server's headers failed",
      fix: 'Run the command by itself to see why, or give the headers with --only NAME and --header.',
    },
    transport: {
      code: 'check/transport',
      severity: 'error',
      title: 'The host tries a transport that the server does not speak',
      fix: "Give the entry the type that the server speaks, or the server's Streamable HTTP URL, which often ends in /mcp.",
    },
    noServers: { code: 'check/no-servers', severity: 'info', title: 'A config has no servers', fix: NOTHING_TO_FIX },
    otherProjects: {
      code: 'check/other-projects',
      severity: 'info',
      title: 'A config has servers for other projects',
      fix: "To check them, run check in each project's folder.",
    },
    disabled: { code: 'check/disabled', severity: 'info', title: 'A server is switched off', fix: NOTHING_TO_FIX },
    configErrors: {
      code: 'check/config-errors',
      title: 'The host may not load the config as it is written',
      fix: 'Run mcp-lookout lint on the file.',
    },
    collision: {
      code: 'check/name-collision',
      title: 'Several servers have a tool of the same name',
      fix: 'Switch the tool off in all but one server, or rename it.',
    },
  },
)

export const LOCK = defineRules(
  { family: 'check', severity: 'error' },
  {
    changed: {
      code: 'lock/changed',
      title: 'A server differs from the lock',
      fix: 'Review the changes, and accept them with --update.',
    },
    missing: {
      code: 'lock/missing-server',
      title: 'The lock lacks a server',
      fix: 'Add it with --update, and review its definitions in the lock.',
    },
    extra: {
      code: 'lock/extra-server',
      severity: 'warning',
      title: 'The lock has a server that the config lacks',
      fix: 'Remove it with --update.',
    },
    notUpdated: {
      code: 'lock/not-updated',
      severity: 'warning',
      title: 'A server could not be read, so the lock stays as it was',
      fix: 'Run --update again when the server can be read.',
    },
    priceUnread: {
      code: 'lock/price-unread',
      severity: 'warning',
      title: 'A price that the lock holds could not be read',
      fix: 'Use the same --probe and --probe-tool as for --update, and run it again when the tool answers.',
    },
  },
)

export const CHECK_RULES: readonly Rule[] = [CHECK, LOCK].flatMap(Object.values)
