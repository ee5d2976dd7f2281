import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readTemplate } from '../../../lib/rules/higress/template/faults.ts'
import { FUNCTIONS } from '../../../lib/rules/higress/template/functions.ts'
import { traceTemplate } from '../../../lib/rules/higress/template/trace.ts'
import cases from './fixtures/go-templates.json'

const faultsOf = (template: string) => readTemplate(template, 'response').faults

describe('the template grammar', () => {
  test.each(cases)('$template parses: $parses, with one fault at most', ({ template, parses }) => {
    expect(faultsOf(template)).toHaveLength(parses ? 0 : 1)
  })

  test.each([
    '{{with .a}}1{{else with .b}}2{{else}}3{{end}}',
    '{{- /* note */ -}} {{- .a -}} {{-3}} {{.a  -}}',
    '{{0b11}}{{0o17}}{{017}}{{0x_ff}}{{1_000}}{{-9223372036854775808}}{{09.5}}',
    `{{'\\''}}{{'😀'}}{{'\\xff'}}{{"\\U0010ffff"}}`,
    '{{if $x := .a}}{{$x}}{{else}}{{$x}}{{end}}',
    '{{define "a"}} {{end}}{{define "a"}}1{{end}}{{define "a"}}{{end}}',
    '{{define "response"}}1{{end}} ',
    '{{range .l}}{{range .m}}{{else}}{{break}}{{end}}{{end}}',
    '{{block "b" .}}{{$}}{{end}}{{now.Year}}{{.a | (.b)}}',
  ])('%s parses', (template) => {
    expect(faultsOf(template)).toEqual([])
  })

  test.each([
    ['{{if .a}}1{{else with .b}}2{{end}}', '{{else with'],
    ['{{range .l}}{{else if .b}}{{end}}', '{{else if'],
    ['{{range .l}}{{block "b" .}}{{break}}{{end}}{{end}}', '{{break'],
    ['{{$x := 1}}{{block "b" $x}}{{$x}}{{end}}', '$x}}{{end'],
    ['{{if .a}}{{range .l}}', '{{range'],
    ['{{if .a}}1{{endif}}', 'endif'],
    ['{{if .a == 1}}{{$x := 1}}{{$x}}{{end}}', '== 1'],
    ['{{18446744073709551616}}', '1844'],
    ['{{1__0}}', '1__0'],
    ['{{0x1.8}}', '0x1.8'],
    ['{{"a\\ud800"}}', '\\ud800'],
    [`{{"a\\'"}}`, "\\'"],
    ['{{.a | "b"}}', '"b"'],
    ['{{"a".b}}', '.b'],
    ['{{(len .a}}', '(len'],
    ['{{$x=1}}', '=1'],
    ['{{env "HOME"}}', 'env'],
    ['{{len if}}', 'if'],
    ['{{/* open', '{{/*'],
  ])('%s has one fault, at %s', (template, place) => {
    expect(faultsOf(template).map(({ offset }) => template.slice(offset, offset + place.length))).toEqual([place])
  })

  test('it goes on after a fault', () => {
    const template = '{{.a-b}} {{uper .c}} {{.d} {{.e.0}}'
    expect(faultsOf(template).map(({ offset }) => template[offset])).toEqual(['-', 'u', '}', '.'])
    expect(faultsOf(template)[1]?.fix).toBe('Did you mean upper?')
  })

  test('Higress has 230 functions', () => {
    expect(FUNCTIONS.size).toBe(230)
    expect(faultsOf('{{constructor}}{{toString 1}}')).toHaveLength(1)
  })

  test.each<[string, (depth: number) => string]>([
    ['blocks', (depth) => '{{if .a}}'.repeat(depth) + '{{end}}'.repeat(depth)],
    ['parentheses', (depth) => `{{${'('.repeat(depth)}1${')'.repeat(depth)}}}`],
  ])('%s nest to 128 levels', (_, nested) => {
    expect(faultsOf(nested(128))).toEqual([])
    for (const depth of [129, 50_000]) expect(faultsOf(nested(depth))).toMatchObject([{ pastLimit: true }])
  })

  test('a chain of "else if" is no nesting', () => {
    expect(faultsOf(`{{if .a}}${'{{else if .b}}'.repeat(5000)}{{end}}`)).toEqual([])
  })

  test('any run of tokens is read to its end, with its faults inside it', () => {
    const words =
      '{{ {{ }} }} - .a . $ $x := = , | ( ) 1 0x " ` \' \\ /* */ if else end range with define block "n" len é'
    const token = fc.oneof(fc.constantFrom(...words.split(' ')), fc.constantFrom(' ', '\n', '\ud800'))
    const property = fc.property(fc.array(token, { maxLength: 30, size: 'max' }), (tokens) => {
      const template = tokens.join('')
      const faults = faultsOf(template)
      const offsets = faults.length > 0 ? faults : [...traceTemplate(template)].filter((step) => 'offset' in step)
      return offsets.every(({ offset }) => offset >= 0 && offset <= template.length)
    })
    fc.assert(property, { seed: 7, numRuns: 10_000 })
  })
})
