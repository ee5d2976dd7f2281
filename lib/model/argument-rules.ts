import type { Rule } from './rule.ts'

function refusal(code: string, title: string, fix: string): Rule {
  return { code, severity: 'error', title, fix }
}

const GIVE_URL = 'Give the full URL of the MCP endpoint, such as https://example.com/mcp.'
const GIVE_TIMEOUT = 'Give the timeout in milliseconds, such as 10000.'

/** Why a call is refused before any work is done. */
export const ARGUMENT_RULES = {
  endpointMissing: refusal('VAL-201', 'The endpoint is missing', GIVE_URL),
  endpointType: refusal('VAL-202', 'The endpoint is not a string', GIVE_URL),
  endpointEmpty: refusal('VAL-203', 'The endpoint is empty', GIVE_URL),
  endpointUrl: refusal('VAL-204', 'The endpoint is not an HTTP or HTTPS URL', GIVE_URL),
  timeoutType: refusal('VAL-205', 'The timeout is not a number', GIVE_TIMEOUT),
  timeoutRange: refusal('VAL-206', 'The timeout is not greater than 0', GIVE_TIMEOUT),
  invalid: refusal(
    'VAL-207',
    'An argument has the wrong type or value',
    'Give a value that the argument allows. /openapi.json and the types list them.',
  ),
  paymentHeader: refusal('VAL-208', 'A header would send a payment', 'Remove the header. mcp-lookout never pays.'),
  privateAddress: refusal(
    'VAL-209',
    'The address is private, and private addresses are not allowed',
    'Use a public address, or run the CLI or your own instance inside that network.',
  ),
  pastLimit: refusal('VAL-216', 'The input is past a limit', 'Split the input, or make it smaller.'),
  unreadable: refusal('VAL-217', 'The input cannot be read', 'Correct the input as the message says.'),
} as const
