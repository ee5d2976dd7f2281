import { randomUUID } from 'node:crypto'
import * as fs from 'node:fs'
import { basename, dirname, join } from 'node:path'

interface ReplaceOptions {
  /** By default the old file's, or else that of any new file. */
  mode?: number
  /** Fail if the owner or the mode cannot be kept, instead of making the file ours. */
  mustKeepOwner?: boolean
}

/**
 * Writes a file in one step, so that neither a reader nor a crash meets half of it. It keeps its mode and owner, and a link
 * stays a link. write-file-atomic would overlook a short write on a full disk, and an owner that it could not keep.
 */
export function replaceFile(path: string, data: string | Uint8Array, options: ReplaceOptions = {}): void {
  const old = fs.statSync(path, { throwIfNoEntry: false })
  const target = old ? fs.realpathSync(path) : path
  const mode = options.mode ?? old?.mode
  const draft = join(dirname(target), `.${basename(target)}.${randomUUID()}`)
  function keep(setAttribute: () => void): void {
    try {
      setAttribute()
    } catch (error) {
      // Only root may give a file away, and some file systems have neither owners nor modes.
      if (options.mustKeepOwner) throw error
    }
  }
  try {
    // Nobody else may read the draft before it has its owner and its mode.
    fs.writeFileSync(draft, data, { flag: 'wx', mode: mode === undefined ? 0o666 : 0o600, flush: true })
    const made = fs.statSync(draft)
    if (old && (made.uid !== old.uid || made.gid !== old.gid)) keep(() => fs.chownSync(draft, old.uid, old.gid))
    if (mode !== undefined) keep(() => fs.chmodSync(draft, mode))
    fs.renameSync(draft, target)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}
