import { type Fit, toolFit } from '../engine/lint/fit.ts'
import type { Report } from '../model/report.ts'
import { CONNECTION } from '../rules/connection/rules.ts'
import { RESULT_RULES } from '../rules/results/rules.ts'
import { X402_RULES } from '../rules/x402/rules.ts'

// The pages import this file, so it reads these tables. The whole catalog would bring the SDK and zod to the browser.
const ABOUT_CALLS = new Set(
  [...X402_RULES, ...RESULT_RULES, ...Object.values(CONNECTION)]
    .filter(({ family }) => ['payment', 'tool-call', 'result'].includes(family))
    .map(({ code }) => code),
)

export function fitOf({ entries, targets = [], findings }: Report): Fit {
  // A faulty payment request or result says nothing about what a provider accepts.
  const relevant = findings.filter(({ code }) => !ABOUT_CALLS.has(code))
  return toolFit(entries.tools, targets, relevant)
}
