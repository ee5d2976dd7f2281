import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js'

// The byte order mark ends here. Bytes pass through `decodeText`, and a public function's text through `withoutBom`,
// so no parser or rule meets one.

export interface DecodedText {
  text: string
  /** Whether a byte order mark stood before the text. Some hosts fail on a config that has one. */
  hasBom: boolean
}

/** Reads UTF-8, or the encoding that a byte order mark names, such as the UTF-16 of a PowerShell redirect. */
export function decodeText(bytes: Uint8Array): DecodedText {
  // The library's `legacyHookDecode` does the same, but brings the tables of the legacy encodings into the bundle.
  const marked = getBOMEncoding(bytes)
  return { text: new TextDecoder(marked ?? 'utf-8').decode(bytes), hasBom: marked !== null }
}

export function withoutBom(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text
}
