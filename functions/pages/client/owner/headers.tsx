import { MASK } from '../../../../lib/base/mask.ts'
import type { View } from '../../parts/basics.tsx'
import { LinesField } from '../../parts/fields.tsx'
import { parseHeaderLines } from '../header-line.ts'
import { ActionForm, textIn } from './actions.tsx'
import { edit, type Owner } from './owner.ts'

type Headers = Record<string, string>

export function HeadersField({ id, label, headers = {} }: { id: string; label: string; headers?: Headers }): View {
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}`)
  return (
    <LinesField
      id={id}
      name="headers"
      label={label}
      value={lines.join('\n')}
      hint={`One "Name: value" on each line. ${MASK} keeps the stored value, so type over it to replace that.`}
    />
  )
}

export function headersIn(values: FormData): Headers {
  return parseHeaderLines(textIn(values, 'headers'))
}

export function CredentialsCard({ owner }: { owner: Owner }): View {
  const save = async (values: FormData): Promise<string> => {
    const { changed } = await edit(owner, { headers: headersIn(values) })
    return changed.length > 0 ? 'The headers are saved.' : 'Nothing was changed.'
  }
  return (
    <ActionForm label="Save headers" save={save}>
      <HeadersField id="server-headers" label="Headers for the server" headers={owner.monitor.headers} />
    </ActionForm>
  )
}
