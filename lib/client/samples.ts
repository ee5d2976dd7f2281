import { groupByKey } from '../base/collections.ts'
import { dig, type JsonObject, listOf, objectsOf } from '../base/json/value.ts'
import { MIB } from '../base/limits.ts'
import type { EraEvidence } from '../model/evidence.ts'
import { viewsOf } from '../model/mcp-apps.ts'
import { SAMPLE_LIMITS, type Sample } from '../model/sample.ts'
import { requestOrCancel } from './calls.ts'
import type { OpenedSession } from './connect.ts'
import type { Run } from './connector.ts'
import type { ProbePolicy } from './policy.ts'

/** A resource that says it is larger is left alone, since a sample is not worth the download. */
const MAX_SAMPLED_BYTES = MIB

type Wanted = Omit<Sample, 'exchange'>

function needsNoArgument(prompt: JsonObject): boolean {
  return !listOf(prompt.arguments).some((argument) => dig(argument, 'required'))
}

function chooseSamples({ lists }: EraEvidence, probe: ProbePolicy): Wanted[] {
  const resources = groupByKey(objectsOf(lists.resources?.items), 'uri')
  const named = viewsOf(objectsOf(lists.tools?.items))
  const views = named
    .slice(0, SAMPLE_LIMITS.views)
    .map((name): Wanted => ({ kind: 'view', name, listed: resources.get(name)?.[0] }))
  if (probe === 'none') return views
  for (const uri of named) resources.delete(uri)
  const first = (kind: 'prompt' | 'resource', entries: typeof resources, isWanted: (entry: JsonObject) => boolean) =>
    [...entries]
      .filter(([name, [listed]]) => name !== '' && isWanted(listed))
      .slice(0, SAMPLE_LIMITS[`${kind}s`])
      .map(([name, [listed]]): Wanted => ({ kind, name, listed }))
  return [
    ...views,
    ...first('prompt', groupByKey(objectsOf(lists.prompts?.items), 'name'), needsNoArgument),
    ...first('resource', resources, ({ size }) => !(typeof size === 'number' && size > MAX_SAMPLED_BYTES)),
  ]
}

/** Reads the views that tools name and, unless the policy is `none`, a few prompts and resources. */
export function readSamples(run: Run, opened: OpenedSession, era: EraEvidence, probe: ProbePolicy): Promise<Sample[]> {
  const read = async (wanted: Wanted): Promise<Sample> => {
    const { kind, name } = wanted
    const exchange = await (kind === 'prompt'
      ? requestOrCancel(run, opened, 'prompts/get', { name, arguments: {} })
      : requestOrCancel(run, opened, 'resources/read', { uri: name }))
    return { ...wanted, exchange }
  }
  return Promise.all(chooseSamples(era, probe).map(read))
}
