/** Reads one "Name: value" from each line that is not blank. No error quotes a value, which may be a credential. */
export function parseHeaderLines(text: string): Record<string, string> {
  const headers = new Map<string, [name: string, value: string]>()
  for (const [index, line] of text.split('\n').entries()) {
    if (!line.trim()) continue
    const mistake = (what: string): Error => new Error(`Headers, line ${index + 1}: ${what}`)
    const colon = line.indexOf(':')
    const name = line.slice(0, Math.max(colon, 0)).trim()
    if (!name) throw mistake('Write the header as "Name: value", such as "Authorization: Bearer abc123".')
    if (headers.has(name.toLowerCase())) throw mistake('An earlier line has the same name. Give each header once.')
    headers.set(name.toLowerCase(), [name, line.slice(colon + 1).trim()])
  }
  return Object.fromEntries(headers.values())
}
