import { describe, expect, it } from 'vitest'
import { durationText } from '../../../functions/pages/timeline.ts'
import { explainProblem } from '../../../functions/pages/wording.ts'
import { parseInput } from '../../../lib/model/parse-input.ts'
import { EditMonitorSchema } from '../../../lib/monitor/settings.ts'

function refusalOf(edit: object) {
  try {
    return parseInput(EditMonitorSchema, edit)
  } catch (error) {
    return explainProblem(400, error)
  }
}

describe("the pages' words", () => {
  it.each([
    [{ name: 'x'.repeat(201) }, 'Name: Use at most 200 characters.'],
    [{ key: '' }, 'Key: This cannot be empty.'],
    [{ failureThreshold: 1001 }, 'Failed checks that make an outage: Give a number up to 1,000.'],
    [{ intervalSeconds: 0 }, 'Seconds between checks: Give a number from 1 up.'],
    [{ intervalSeconds: 1.5 }, 'Seconds between checks: Give a whole number.'],
    [{ slowMs: 'soon' }, 'Slow above, in milliseconds: Give a whole number.'],
    [{ ignore: [{ kind: 'payments' }, { kind: 'x' }] }, 'Changes to ignore, entry 2: This is not one of the choices.'],
    [{ webhooks: [{ url: 'x' }] }, 'Webhook URL: Must be a valid URL that begins with http:// or https://'],
    [{ headers: { name: 'a\nb' } }, expect.stringMatching(/^Headers: /)],
  ])('name the field that holds a mistake in %j', (edit, said) => {
    expect(refusalOf(edit)).toEqual(said)
  })

  it.each([
    [90, '90 seconds'],
    [150, '2 minutes 30 seconds'],
    [300, '5 minutes'],
    [5400, '1 hour 30 minutes'],
    [86_400 + 3599, '1 day'],
  ])('give %i seconds without rounding up', (seconds, said) => {
    expect(durationText(seconds)).toBe(said)
  })

  it('give a setting exactly', () => {
    expect(durationText(3661, Infinity)).toBe('1 hour 1 minute 1 second')
  })
})
