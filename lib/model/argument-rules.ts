import { defineRules } from './rule.ts'

const GIVE_URL = 'Give the full URL of the MCP endpoint, such as https://example.com/mcp.'
const GIVE_TIMEOUT = 'Give the timeout in milliseconds, such as 10000.'

/** Why a call is refused before any work is done. */
export const ARGUMENT_RULES = defineRules(
  { family: 'argument', severity: 'error' },
  {
    endpointMissing: { code: 'VAL-201', title: 'The endpoint is missing', fix: GIVE_URL },
    endpointType: { code: 'VAL-202', title: 'The endpoint is not a string', fix: GIVE_URL },
    endpointEmpty: { code: 'VAL-203', title: 'The endpoint is empty', fix: GIVE_URL },
    endpointUrl: { code: 'VAL-204', title: 'The endpoint is not an HTTP or HTTPS URL', fix: GIVE_URL },
    timeoutType: { code: 'VAL-205', title: 'The timeout is not a number', fix: GIVE_TIMEOUT },
    timeoutRange: { code: 'VAL-206', title: 'The timeout is not greater than 0', fix: GIVE_TIMEOUT },
    invalid: {
      code: 'VAL-207',
      title: 'An argument has the wrong type or value',
      fix: 'Give a value that the argument allows. /openapi.json and the types list them.',
    },
    paymentHeader: {
      code: 'VAL-208',
      title: 'A header would send a payment',
      fix: 'Remove the header. mcp-lookout never pays.',
    },
    privateAddress: {
      code: 'VAL-209',
      title: 'The address is private, and private addresses are not allowed',
      fix: 'Use a public address, or run the CLI or your own instance inside that network.',
    },
    pastLimit: { code: 'VAL-216', title: 'The input is past a limit', fix: 'Split the input, or make it smaller.' },
    unknownOption: {
      code: 'VAL-218',
      severity: 'warning',
      title: 'An option is misspelt',
      fix: 'Write the name that the finding gives.',
    },
    unknownRule: {
      code: 'VAL-219',
      severity: 'warning',
      title: 'A setting names no rule',
      fix: 'Correct the code, or remove the setting. The rule reference lists every code.',
    },
    unreadable: { code: 'VAL-217', title: 'The input cannot be read', fix: 'Correct the input as the message says.' },
  },
)
