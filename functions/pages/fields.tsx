import type { Child } from 'hono/jsx'
import { BUILT_IN_PROFILES } from '../../lib/rules/providers/index.ts'
import type { View } from './parts/basics.tsx'

interface TextFieldProps {
  id: string
  label: string
  hint?: Child
  placeholder?: string
  type?: 'text' | 'url' | 'password'
  required?: boolean
  /** A button on the input's row. */
  children?: Child
}

/** A text field may hold a credential, so the browser neither remembers it nor sends it to a spelling service. */
export function TextField({ id, label, hint, type = 'text', children, ...input }: TextFieldProps): View {
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="input-row">
        <input
          id={id}
          type={type}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          aria-describedby={hint ? `${id}-hint` : undefined}
          {...input}
        />
        {children}
      </div>
      {hint && (
        <p class="hint" id={`${id}-hint`}>
          {hint}
        </p>
      )}
    </div>
  )
}

interface SelectFieldProps {
  id: string
  label: string
  /** The first option, whose value is empty. */
  unset: string
  options: readonly (string | readonly [value: string, label: string])[]
}

export function SelectField({ id, label, unset, options }: SelectFieldProps): View {
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id}>
        <option value="">{unset}</option>
        {options.map((option) => {
          const [value, text] = typeof option === 'string' ? [option, option] : option
          return <option value={value}>{text}</option>
        })}
      </select>
    </div>
  )
}

export function TargetsField(): View {
  return (
    <fieldset class="field" aria-describedby="targets-hint">
      <legend>Targets</legend>
      <div class="chips">
        {BUILT_IN_PROFILES.map(({ id, name }) => (
          <label class="chip" title={name}>
            <input type="checkbox" name="target" value={id} />
            {id}
          </label>
        ))}
      </div>
      <p class="hint" id="targets-hint">
        The model providers and hosts that the tools must work with.
      </p>
    </fieldset>
  )
}

/** The element in which a script shows an error. It starts empty. */
export function ErrorSlot({ id }: { id: string }): View {
  return <div id={id} class="notice fail" role="alert" />
}
