import { fitForXml, visible } from '../base/text.ts'
import { NAME } from '../base/version.ts'
import { type Finding, worstFirst } from '../model/finding.ts'
import { placeOf } from './findings.ts'

export interface JunitCase {
  name: string
  failure?: string
  skipped?: string
  output?: string
  seconds?: number
}

export interface JunitSuite {
  name: string
  cases: readonly JunitCase[]
}

/** XML 1.0 cannot carry most control characters, even escaped, so they are spelt out. */
function xmlText(text: string): string {
  return text
    .split(/\r?\n/)
    .map(fitForXml)
    .join('\n')
    .replace(/[&<>"]/g, (char) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[char] ?? '&quot;')
}

function attribute(name: string, value: string): string {
  return `${name}="${xmlText(visible(value))}"`
}

function totals(cases: readonly JunitCase[]): string {
  const count = (key: keyof JunitCase): number => cases.filter((testCase) => testCase[key] !== undefined).length
  return `tests="${cases.length}" failures="${count('failure')}" errors="0" skipped="${count('skipped')}"`
}

function caseXml(suite: string, { name, failure, skipped, output, seconds }: JunitCase): string {
  const time = seconds === undefined ? '' : ` time="${seconds.toFixed(3)}"`
  const opening = `    <testcase ${attribute('classname', suite)} ${attribute('name', name)}${time}`
  const children = [
    failure !== undefined &&
      `<failure ${attribute('message', failure.split('\n')[0] as string)}>${xmlText(failure)}</failure>`,
    skipped !== undefined && `<skipped ${attribute('message', skipped)}/>`,
    output !== undefined && `<system-out>${xmlText(output)}</system-out>`,
  ].filter(Boolean)
  if (children.length === 0) return `${opening}/>`
  return [`${opening}>`, ...children.map((child) => `      ${child}`), '    </testcase>'].join('\n')
}

export function junitXml(suites: readonly JunitSuite[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="${NAME}" ${totals(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ name, cases }) => [
      `  <testsuite ${attribute('name', name)} ${totals(cases)}>`,
      ...cases.map((testCase) => caseXml(name, testCase)),
      '  </testsuite>',
    ]),
    '</testsuites>',
  ].join('\n')
}

function findingAsCase(finding: Finding): JunitCase {
  const { code, severity, location, message, fix, target, line } = finding
  const lines = [message, line !== undefined && `At ${placeOf(finding)}`, fix && `Fix: ${fix}`]
  const text = lines.filter(Boolean).join('\n')
  const name = `${code} ${location}${target ? ` for ${target}` : ''}`
  return severity === 'error' ? { name, failure: text } : { name, output: `${severity}: ${text}` }
}

/** A case for each finding. Only errors fail, as with the exit code. A suite with no case would read as "not run". */
export function findingsAsSuite(name: string, findings: readonly Finding[]): JunitSuite {
  return { name, cases: findings.length > 0 ? worstFirst(findings).map(findingAsCase) : [{ name: 'no findings' }] }
}

export function findingsAsJunit(name: string, findings: readonly Finding[]): string {
  return junitXml([findingsAsSuite(name, findings)])
}
