import { LATEST_LEGACY } from '../../../model/revisions.ts'
import {
  anyObject,
  type Fields,
  limited,
  listOf,
  number,
  object,
  oneOf,
  type Shape,
  since,
  string,
  strings,
} from '../../../model/shape/shapes.ts'
import { FIELD } from '../rules.ts'

function isBase64(text: string): boolean {
  try {
    atob(text)
    return true
  } catch {
    return false
  }
}

export const uri: Shape = limited(
  string,
  'a URI with a scheme',
  (text: string) => /^[a-z][a-z\d+.-]*:/i.test(text),
  FIELD.format,
)

export const uriTemplate: Shape = limited(
  string,
  'a URI template with matching braces',
  (text: string) => !/[{}]/.test(text.replace(/\{[^{}]+\}/g, '')),
  FIELD.format,
)

export const base64: Shape = limited(string, 'a base64 string', isBase64, FIELD.format)

export const fraction: Shape = limited(number, 'a number from 0 to 1', (value: number) => value >= 0 && value <= 1)

export const role: Shape = oneOf('user', 'assistant')

export const logLevel: Shape = oneOf('debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency')

export const META: Fields = { _meta: anyObject }

const icon = object({ src: uri }, { mimeType: string, sizes: strings, theme: oneOf('light', 'dark') })

export const icons: Shape = since(LATEST_LEGACY, listOf(icon))

/** What tools, prompts and resources may say about themselves. */
export const DISPLAY: Fields = { title: string, description: string, icons, ...META }

export const implementation: Shape = object(
  { name: string, version: string },
  { title: string, icons, description: since(LATEST_LEGACY, string), websiteUrl: since(LATEST_LEGACY, uri) },
)
