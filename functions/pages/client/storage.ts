const PREFIX = 'mcp-lookout:'

/** One of the browser's stores, for JSON. A browser may forbid it, and then it holds nothing. */
export interface Shelf {
  get<Value>(key: string): Value | undefined
  /** Undefined removes the key. Gives whether the browser allowed it. */
  set(key: string, value: unknown): boolean
  keys(): string[]
}

function shelf(name: 'sessionStorage' | 'localStorage'): Shelf {
  function attempt<Result>(use: (storage: Storage) => Result): Result | undefined {
    try {
      return use(window[name])
    } catch {
      return undefined
    }
  }
  return {
    get: (key) => attempt((storage) => JSON.parse(storage.getItem(PREFIX + key) ?? '')),
    set: (key, value) =>
      attempt((storage) => {
        if (value === undefined) storage.removeItem(PREFIX + key)
        else storage.setItem(PREFIX + key, JSON.stringify(value))
        return true
      }) ?? false,
    keys: () => (attempt(Object.keys) ?? []).flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : [])),
  }
}

export const thisTab: Shelf = shelf('sessionStorage')
export const thisBrowser: Shelf = shelf('localStorage')
