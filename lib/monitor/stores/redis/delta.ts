// Most of a state's JSON is the same from one check to the next, so only the difference is sent. Both texts are cut at
// their commas. A delta is a list, with commas too, of `=PIECE` for a new piece and `FROM-TO` for a run of old ones.

export function deltaOf(before: string, after: string): string {
  const old = before.split(',')
  const places = new Map(old.map((piece, index) => [piece, index]))
  const steps: (string | { from: number; to: number })[] = []
  for (const piece of after.split(',')) {
    const [last, place] = [steps.at(-1), places.get(piece)]
    if (typeof last === 'object' && old[last.to + 1] === piece) last.to++
    else steps.push(place === undefined ? `=${piece}` : { from: place, to: place })
  }
  return steps.map((step) => (typeof step === 'string' ? step : `${step.from}-${step.to}`)).join()
}

/** Lua: `patched(before, delta)` gives the text after. */
export const PATCHED = `
  local function patched(before, delta)
    local old, new = {}, {}
    for piece in string.gmatch(before .. ',', '([^,]*),') do table.insert(old, piece) end
    for step in string.gmatch(delta, '[^,]+') do
      local from, to = string.match(step, '^(%d+)%-(%d+)$')
      table.insert(new, from and table.concat(old, ',', from + 1, to + 1) or string.sub(step, 2))
    end
    return table.concat(new, ',')
  end`
