import { fromBase64, toBase64 } from './bytes.ts'

function through(content: BlobPart, transform: GenericTransformStream): Response {
  return new Response(new Blob([content]).stream().pipeThrough(transform))
}

export function gzip(text: string): Promise<ArrayBuffer> {
  return through(text, new CompressionStream('gzip')).arrayBuffer()
}

export function gunzip(packed: BlobPart): Promise<string> {
  return through(packed, new DecompressionStream('gzip')).text()
}

/** Compresses a text for a store that holds only text. */
export async function packText(text: string): Promise<string> {
  return toBase64(new Uint8Array(await gzip(text)))
}

export function unpackText(packed: string): Promise<string> {
  return gunzip(fromBase64(packed) ?? '')
}
