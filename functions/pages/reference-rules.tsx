import { diffArrays } from 'diff'
import { plural } from '../../lib/base/text.ts'
import { ALL_RULES } from '../../lib/engine/catalog.ts'
import { exampleOf, RULE_EXAMPLES, type WrittenExample } from '../../lib/format/rule-examples.ts'
import { byFamily, FAMILY_HEADINGS, revisionsOf } from '../../lib/format/rule-reference.ts'
import { SEVERITIES } from '../../lib/model/finding.ts'
import type { Rule } from '../../lib/model/rule.ts'
import { probeRule, SUITES } from '../../lib/rules/compliance/suites.ts'
import { Layout } from './layout.tsx'
import { Card, Empty, Facts, Paragraph, Pill, Prose, Snippet, SourceLink, type View } from './parts/basics.tsx'
import { SelectField, TextField } from './parts/fields.tsx'
import { RULES_PATH, rulePath } from './rule-path.ts'
import { TONE_OF } from './tones.ts'

export interface RuleFilter {
  q?: string
  family?: string
  severity?: string
}

function matching({ q = '', family, severity }: RuleFilter): Rule[] {
  const words = q.toLowerCase().split(/\s+/)
  return ALL_RULES.filter((rule) => {
    const text = `${rule.code} ${rule.title} ${rule.fix}`.toLowerCase()
    const isOfKind = (!family || rule.family === family) && (!severity || rule.severity === severity)
    return isOfKind && words.every((word) => text.includes(word))
  })
}

function RuleRow({ rule: { code, severity, title } }: { rule: Rule }): View {
  return (
    <li>
      <div class="row">
        <Pill tone={TONE_OF[severity]}>{severity}</Pill>
        <a class="mono" href={rulePath(code)}>
          {code}
        </a>
        <span>
          <Prose text={title} />
        </span>
      </div>
    </li>
  )
}

/** `isMissing` is for an address that names no rule. The page then lists those that resemble it. */
export function RulesPage({ filter, isMissing }: { filter: RuleFilter; isMissing?: boolean }): View {
  const rules = matching(filter)
  return (
    <Layout title={isMissing ? 'Rule not found' : 'Rules'} path="/docs">
      <div class="hero">
        <h1>{isMissing ? 'Rule not found' : 'Rules'}</h1>
        <p>
          {isMissing
            ? 'No rule has that code. These hold it in their text.'
            : `The code of a finding names its rule. ${RULE_EXAMPLES.size} of them, those for tools and configs, have a bad and a good example.`}
        </p>
      </div>
      <div class="stack rules">
        <search class="card">
          <form action={RULES_PATH}>
            <TextField id="q" name="q" type="search" label="Code or words" value={filter.q} />
            <SelectField
              id="family"
              name="family"
              label="Family"
              unset="All"
              value={filter.family}
              options={Object.entries(FAMILY_HEADINGS)}
            />
            <SelectField
              id="severity"
              name="severity"
              label="Severity"
              unset="All"
              value={filter.severity}
              options={SEVERITIES}
            />
            <button type="submit" class="primary">
              Filter
            </button>
          </form>
        </search>
        <p class="muted">
          {`${rules.length} of ${plural(ALL_RULES.length, 'rule')}. `}
          {rules.length < ALL_RULES.length && <a href={RULES_PATH}>Show all</a>}
        </p>
        {byFamily(rules).map(({ heading, rules: own }) => (
          <Card title={heading} aside={plural(own.length, 'rule')}>
            <ul class="items">
              {own.map((rule) => (
                <RuleRow rule={rule} />
              ))}
            </ul>
          </Card>
        ))}
        {rules.length === 0 && (
          <Card title="Matches">
            <Empty title="No rule matches">Try fewer words, or another family.</Empty>
          </Card>
        )}
      </div>
    </Layout>
  )
}

/** The two files, each with the lines marked that the other lacks. */
function ExampleCard({ example: { bad, good, beside = {}, note } }: { example: WrittenExample }): View {
  const comparator = (one: string, other: string): boolean => one.replace(/,$/, '') === other.replace(/,$/, '')
  const [badLines, goodLines] = [bad.shown.split('\n'), good.shown.split('\n')]
  const parts = diffArrays(badLines, goodLines, { comparator })
  const side = (label: string, tone: string, lines: string[], others: 'added' | 'removed'): View => {
    const differs = parts.flatMap((part) => (part[others] ? [] : part.value.map(() => part.added || part.removed)))
    return (
      <div class={`snippet ${tone}`}>
        <h3 class="snippet-head">{label}</h3>
        <pre>{lines.map((line, at) => [at > 0 && '\n', differs[at] ? <mark>{line}</mark> : line])}</pre>
      </div>
    )
  }
  const isCut = [bad, good].some(({ shown }) => shown.includes('… ('))
  return (
    <Card title="Example">
      <div class="inset stack rule-example">
        <Paragraph text={[note, isCut && '`…` marks what is cut here.'].filter(Boolean).join(' ')} />
        <div class="pairs">
          {side('Bad', 'fail', badLines, 'added')}
          {side('Good', 'pass', goodLines, 'removed')}
        </div>
        {Object.entries(beside).map(([name, text]) => (
          <Snippet label={`Beside both: ${name}`} text={text} />
        ))}
      </div>
    </Card>
  )
}

export function RulePage({ rule }: { rule: Rule }): View {
  const { code, family, severity, title, fix, source } = rule
  const example = exampleOf(code)
  const probe = SUITES.full.find((one) => probeRule(one).code === code)
  return (
    <Layout title={code} path="/docs">
      <div class="hero">
        <h1>{code}</h1>
        <Paragraph text={`${title}.`} />
      </div>
      <div class="stack">
        <div class="card flush">
          <Facts
            facts={[
              ['Usual severity', <Pill tone={TONE_OF[severity]}>{severity}</Pill>],
              ['Family', <a href={`${RULES_PATH}?family=${family}`}>{FAMILY_HEADINGS[family]}</a>],
              ['MCP revisions', revisionsOf(rule)],
              ['Source', source && <SourceLink href={source}>{new URL(source).host}</SourceLink>],
            ]}
          />
          <div class="inset stack">
            <Paragraph text={probe?.rationale} />
            <p class="fix">
              <strong>Fix:</strong> <Prose text={fix} />
            </p>
          </div>
        </div>
        {example && <ExampleCard example={example} />}
        <p>
          <a href={RULES_PATH}>All rules</a>
        </p>
      </div>
    </Layout>
  )
}
