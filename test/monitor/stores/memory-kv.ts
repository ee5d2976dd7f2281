interface Entry {
  value: string | ArrayBuffer
  metadata?: unknown
}

/** Workers KV in memory, with its limits on metadata, and with stale reads and failures on demand. */
export function memoryKv() {
  const entries = new Map<string, Entry>()
  let frozen: { entries: Map<string, Entry>; keys: RegExp } | undefined
  const operations: string[] = []
  const hooks: { before?(operation: string): void } = {}
  const note = (verb: string, key: string) => {
    operations.push(`${verb} ${key}`)
    hooks.before?.(`${verb} ${key}`)
  }
  const read = (key: string) => (frozen?.keys.test(key) ? frozen.entries : entries).get(key)
  return {
    entries,
    operations,
    hooks,
    /** Reads of these keys give what is stored now, whatever is written, until `thaw`. */
    freeze(keys = /./) {
      frozen = { entries: new Map(entries), keys }
    },
    thaw() {
      frozen = undefined
    },
    async get(key: string) {
      note('get', key)
      return (read(key)?.value ?? null) as string | null
    },
    async getWithMetadata(key: string) {
      note('get', key)
      return { value: (read(key)?.value ?? null) as ArrayBuffer | null, metadata: read(key)?.metadata ?? null }
    },
    async put(key: string, value: Entry['value'], { metadata }: { metadata?: unknown } = {}) {
      note('put', key)
      const json = JSON.stringify(metadata ?? null)
      if (Buffer.byteLength(json) > 1024) throw new Error('KV PUT failed: 413 Metadata too large')
      entries.set(key, { value, metadata: JSON.parse(json) })
    },
    async delete(key: string) {
      note('delete', key)
      entries.delete(key)
    },
    async list({ prefix, cursor = '', limit = 1000 }: { prefix: string; cursor?: string; limit?: number }) {
      note('list', prefix)
      const names = [...new Set([...entries.keys(), ...(frozen?.entries.keys() ?? [])])]
        .filter((name) => name.startsWith(prefix) && name > cursor && read(name))
        .sort()
      const keys = names.slice(0, limit).map((name) => ({ name, metadata: read(name)?.metadata }))
      return { keys, list_complete: names.length <= limit, cursor: keys.at(-1)?.name }
    },
  }
}
