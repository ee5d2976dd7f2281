export function parseHeaderLine(line: string): [name: string, value: string] {
  const colon = line.indexOf(':')
  if (colon > 0) return [line.slice(0, colon).trim(), line.slice(colon + 1).trim()]
  throw new Error('Write the header as "Name: value", such as "Authorization: Bearer abc123".')
}
