export interface DecodedText {
  /** Begins with U+FEFF if the bytes began with a byte order mark, since some hosts fail on one. */
  text: string
  encoding: 'utf-8' | 'utf-16le' | 'utf-16be'
}

/** Reads UTF-8, or UTF-16 as a PowerShell redirect writes it, with or without a byte order mark. */
export function decodeText(bytes: Uint8Array): DecodedText {
  const [first, second] = bytes
  let encoding: DecodedText['encoding'] = 'utf-8'
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) encoding = 'utf-16le'
  else if ((first === 0xfe && second === 0xff) || (first === 0 && second)) encoding = 'utf-16be'
  return { text: new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes), encoding }
}

export function withoutBom(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text
}
