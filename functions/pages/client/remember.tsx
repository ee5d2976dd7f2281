import type { View } from '../parts/basics.tsx'
import { isRemembered, keepToken, tokenFor } from './tokens.ts'

/** A box that keeps a token beyond the tab. A token that was replaced since the box was drawn stays replaced. */
export function RememberBox({ id, token, name }: { id: string; token: string; name?: string }): View {
  const toggle = ({ target }: Event): void => {
    const box = target as HTMLInputElement
    const isKept = keepToken(id, { token: tokenFor(id) ?? token, name }, box.checked)
    box.setCustomValidity(isKept ? '' : 'This browser does not let the page store anything.')
    if (!box.reportValidity()) box.checked = false
  }
  return (
    <label class="toggle">
      <input type="checkbox" checked={isRemembered(id)} onChange={toggle} />
      Remember in this browser
    </label>
  )
}
