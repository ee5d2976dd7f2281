import type { Child } from 'hono/jsx'
import type { View } from './basics.tsx'

interface TextFieldProps {
  id: string
  label: string
  hint?: Child
  placeholder?: string
  type?: 'text' | 'url' | 'password' | 'search'
  name?: string
  value?: string
  inputmode?: 'numeric'
  required?: boolean
  /** A button on the input's row. */
  children?: Child
}

function Hint({ id, children }: { id: string; children: Child }): View | null {
  return children ? (
    <p class="hint" id={`${id}-hint`}>
      {children}
    </p>
  ) : null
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
      <Hint id={id}>{hint}</Hint>
    </div>
  )
}

/** A field for a list, with one entry on each line. */
export function LinesField(props: TextFieldProps & { rows?: number }): View {
  const { id, label, hint, name, value, placeholder, rows = 3 } = props
  const input = { id, name, value, placeholder, 'aria-describedby': hint ? `${id}-hint` : undefined }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea {...input} class="lines" rows={rows} autocomplete="off" autocapitalize="off" spellcheck={false} />
      <Hint id={id}>{hint}</Hint>
    </div>
  )
}

export function Toggle({ label, ...input }: { label: string; id?: string; name?: string; checked?: boolean }): View {
  return (
    <label class="toggle">
      <input type="checkbox" {...input} />
      {label}
    </label>
  )
}

interface SelectFieldProps {
  id: string
  label: string
  /** The first option, whose value is empty. */
  unset?: string
  name?: string
  value?: string
  hint?: string
  options: readonly (string | readonly [value: string, label: string])[]
}

export function SelectField({ id, label, unset, options, name, value: chosen, hint }: SelectFieldProps): View {
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} name={name} aria-describedby={hint ? `${id}-hint` : undefined}>
        {unset && <option value="">{unset}</option>}
        {options.map((option) => {
          const [value, text] = typeof option === 'string' ? [option, option] : option
          return (
            <option value={value} selected={value === chosen}>
              {text}
            </option>
          )
        })}
      </select>
      <Hint id={id}>{hint}</Hint>
    </div>
  )
}

/** The element in which a script shows an error. It starts empty. */
export function ErrorSlot({ id }: { id?: string }): View {
  return <div id={id} class="notice fail" role="alert" />
}
