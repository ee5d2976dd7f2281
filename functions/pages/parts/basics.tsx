import type { Child } from 'hono/jsx'
import type { JSX } from 'hono/jsx/jsx-runtime'
import { visible } from '../../../lib/base/text.ts'
import type { Tone } from '../tones.ts'

// The parts hold no state and no handlers, so that the server and the browser can both render them.

export type View = JSX.Element

export function Pill({ tone, children }: { tone: Tone; children: Child }): View {
  return <span class={`pill ${tone}`}>{children}</span>
}

/** A sentence of ours, in which backticks mark code. What it quotes is someone else's, and stays as it is. */
export function Prose({ text }: { text: string }): View {
  const pieces = visible(text).split(/("(?:[^"\\]|\\.)*"|`[^`]+`)/)
  return (
    <>
      {pieces.map((piece, index) =>
        index % 2 === 1 && piece.startsWith('`') ? <code>{piece.slice(1, -1)}</code> : piece,
      )}
    </>
  )
}

/** A paragraph of `Prose`, or nothing if there is no text. */
export function Paragraph({ text, tone }: { text: string | undefined; tone?: 'muted' }): View | null {
  return text ? (
    <p class={tone}>
      <Prose text={text} />
    </p>
  ) : null
}

export function SourceLink({ href, children }: { href: string | undefined; children: Child }): View | null {
  return href?.startsWith('https://') ? (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : null
}

export function timeText(iso: string): string {
  return `${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`
}

export function Time({ iso }: { iso: string }): View {
  return <time datetime={iso}>{timeText(iso)}</time>
}

interface CardProps {
  id?: string
  title: string
  aside?: Child
  children: Child
}

export function Card({ id, title, aside, children }: CardProps): View {
  return (
    <section class="card flush" id={id}>
      <div class="card-head">
        <h2>{title}</h2>
        {aside && <div class="summary">{aside}</div>}
      </div>
      {children}
    </section>
  )
}

/** The rest of a card's long list. */
export function Fold({ label, children }: { label: string; children: Child }): View {
  return (
    <details class="disclosure fold">
      <summary>{label}</summary>
      {children}
    </details>
  )
}

export function Empty({ title, children }: { title: string; children: Child }): View {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  )
}

/** Labelled text. With `copy`, a button that client/dom.ts handles. */
export function Snippet({ label, text, copy }: { label: string; text: string; copy?: boolean }): View {
  return (
    <div class="snippet">
      <div class="snippet-head hint">
        <span>{label}</span>
        {copy && (
          <button type="button" class="small" data-copy={label}>
            <span>Copy</span>
            <span class="unseen">{` ${label}`}</span>
          </button>
        )}
      </div>
      <pre>{text}</pre>
    </div>
  )
}

/** A list of labelled values. A label without a value is left out. */
export function Facts({ facts }: { facts: [label: string, value: Child][] }): View | null {
  const known = facts.filter(([, value]) => value)
  return known.length > 0 ? (
    <dl class="facts">
      {known.map(([label, value]) => (
        <div>
          <dt class="hint">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  ) : null
}
