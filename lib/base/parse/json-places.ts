/** An item of an array or a property of an object, with the offsets of its key and its value. */
export interface Member {
  name: string | number
  key: number
  value: number
}

const QUOTE_OR_ESCAPE = /"|\\./g
const SCALAR = /[^\s,\]}]*/y

/** The offset after the string, number or literal that starts at an offset of valid JSON. */
export function endOfScalar(json: string, start: number): number {
  if (json[start] !== '"') {
    SCALAR.lastIndex = start
    SCALAR.test(json)
    return SCALAR.lastIndex
  }
  QUOTE_OR_ESCAPE.lastIndex = start + 1
  while (QUOTE_OR_ESCAPE.exec(json)?.[0].length === 2);
  return QUOTE_OR_ESCAPE.lastIndex
}

/** For each opening bracket of valid JSON, the offset after its closing one. */
function endsOfContainers(json: string): Map<number, number> {
  const ends = new Map<number, number>()
  const open: number[] = []
  const mark = /["\\{}[\]]/g
  let inString = false
  while (mark.test(json)) {
    const char = json[mark.lastIndex - 1]
    if (char === '\\') mark.lastIndex++
    else if (char === '"') inString = !inString
    else if (inString) continue
    else if (char === '{' || char === '[') open.push(mark.lastIndex - 1)
    else ends.set(open.pop() as number, mark.lastIndex)
  }
  return ends
}

/**
 * Gives the members of the value at an offset of valid JSON. It jumps over what is nested in them, so a few findings
 * cost little, and any number of them cost one reading of the text.
 */
export function membersIn(json: string): (offset: number) => Member[] {
  const ends = endsOfContainers(json)
  const token = /[^\s,:]/g
  /** Steps over the next key or value, and gives its offset. */
  const step = (): number => {
    token.test(json)
    const start = token.lastIndex - 1
    token.lastIndex = ends.get(start) ?? endOfScalar(json, start)
    return start
  }
  return (offset) => {
    const members: Member[] = []
    const end = ends.get(offset)
    if (end === undefined) return members
    token.lastIndex = offset + 1
    for (let key = step(); key < end - 1; key = step()) {
      const isProperty = json[offset] === '{'
      members.push({
        name: isProperty ? JSON.parse(json.slice(key, token.lastIndex)) : members.length,
        key,
        value: isProperty ? step() : key,
      })
    }
    return members
  }
}
