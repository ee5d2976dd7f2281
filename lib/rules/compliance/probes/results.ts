import { type Path, toLocation } from '../../../base/json/path.ts'
import { dig } from '../../../base/json/value.ts'
import { clip, visible } from '../../../base/text.ts'
import { type Exchange, isSuccess, resultOf } from '../../../model/exchange.ts'
import { isError } from '../../../model/rule.ts'
import { checkResult } from '../../message/protocol/results.ts'
import { firstFaults } from '../first-faults.ts'
import { fail, type Judgement, orPass } from '../judgement.ts'
import { ANY_TRANSPORT, everydayExchanges, type Probe } from '../probe.ts'
import { sdkRejections } from '../sdk-schemas.ts'
import { SECTIONS } from '../sections.ts'

/** The `cause` that the other probes give a fault at this path: the list's entry itself, or the method and the field. */
function causeAt(exchange: Exchange, [top, key, index]: Path): unknown {
  const method = exchange.rpc?.method
  if (top !== 'result' || key === undefined) return `${method}:${top === 'id' ? 'id' : 'envelope'}`
  return typeof index === 'number' ? (dig(exchange.reply, top, key, index) ?? `${method}:entry`) : `${method}:${key}`
}

function describePath(exchange: Exchange, path: Path): string {
  return `${exchange.rpc?.method} ${visible(clip(toLocation(path) || 'reply', 120))}`
}

export const RESULT_PROBES: readonly Probe[] = [
  {
    id: 'result_shape',
    label: 'Shape of results',
    rationale: 'Each result must have the fields that the schema of its revision requires, with the right types.',
    fix: 'Correct the field. Leave an optional field out instead of sending null.',
    section: SECTIONS.schema,
    transports: ANY_TRANSPORT,
    turn: 'late',
    judge(era) {
      const faults = everydayExchanges(era).flatMap((exchange): Judgement[] => {
        const result = resultOf(exchange)
        if (!result) return []
        const errors = firstFaults(result, (part) =>
          checkResult(exchange.rpc?.method ?? '', part, era.revision).filter(isError),
        )
        if (errors.length === 0) return []
        const rejected = new Set(sdkRejections(exchange, era.era).map(({ path }) => causeAt(exchange, path)))
        return errors.map(({ path, message }) => {
          const cause = causeAt(exchange, ['result', ...path])
          // A departure that official clients overlook breaks no ordinary use. sdk_accepts fails a refused tool.
          const status = rejected.has(cause) && path[0] !== 'tools' ? 'fail' : 'warn'
          return { status, message: `${describePath(exchange, ['result', ...path])}: ${message}`, exchange, cause }
        })
      })
      return orPass(faults, `The results fit the schema of ${era.revision}.`)
    },
  },
  {
    id: 'sdk_accepts',
    label: 'Official clients accept the replies',
    rationale: 'Most hosts use the official TypeScript client, which discards a whole reply that fails its schemas.',
    fix: 'Correct the field that the message names.',
    section: SECTIONS.schema,
    transports: ANY_TRANSPORT,
    turn: 'late',
    judge(era) {
      const sdk = era.era === 'legacy' ? 'SDK 1' : 'SDK 2'
      const faults = everydayExchanges(era)
        .filter((exchange) => exchange.reply && isSuccess(exchange))
        .flatMap((exchange) =>
          sdkRejections(exchange, era.era).map(({ path, message }) => {
            const refusal = `${sdk} refuses ${describePath(exchange, path)}: ${visible(clip(message, 160))}.`
            return fail(refusal, exchange, causeAt(exchange, path))
          }),
        )
      return orPass(faults, `The schemas of ${sdk} accept the handshake and every list.`)
    },
  },
]
