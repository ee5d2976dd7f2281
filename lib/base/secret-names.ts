// Which names hold secrets. A finding needs a sure name, so that it never cries wolf. Masking needs only a hint.

const SECRET_PARTS = /auth|key|token|secret|pass|pwd|cookie|sig|credential|session|bearer/i
/** These are also parts of everyday words, such as `path` and `encode`. */
const WEAK_PARTS = /pat|code/i

const SECRET_WORDS =
  /(?:^| )(?:token|secret|passphrase|pat|(?:api|access|secret|private|auth|license|subscription|functions|role|master|admin|encryption|signing) ?key|authorization|(?:api|access|auth)token|clientsecret)$|passw(?:or)?d$/
const MAYBE_SECRET_WORDS =
  /(?:^| )(?:(?:key|auth|pass|pwd|credentials?|cookie|bearer|sig|signature|code)$|(?:token|secret|password|api key) (?!(?:.* )?(?:id|ur[il]|name|path|file|var|arn|endpoint|header)$))/
const NOT_SECRET_WORDS = /(?:^| )(?:public|publishable|max|min|use|enable|disable|require|allow|skip|no|page|next) /

/** Whether a name holds any part of a secret's name. It suits an excerpt, where hiding too much costs nothing. */
export function hintsAtSecret(name: string): boolean {
  return SECRET_PARTS.test(name) || WEAK_PARTS.test(name)
}

/** Whether a value that is sent under this name must be masked wherever a server echoes it. */
export function isMaskedName(name: string): boolean {
  return SECRET_PARTS.test(name) || isSecretName(name)
}

/** `maybe` names hold a credential only if the value looks like one. */
export function secrecyOf(name: string): 'yes' | 'maybe' | 'no' {
  if (!hintsAtSecret(name)) return 'no'
  const words = name
    .slice(-80)
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim()
  if (NOT_SECRET_WORDS.test(words)) return 'no'
  if (SECRET_WORDS.test(words)) return 'yes'
  return MAYBE_SECRET_WORDS.test(words) ? 'maybe' : 'no'
}

/** Whether a variable, header or flag of this name holds a credential: `API_KEY` does, `TOKEN_URL` does not. */
export function isSecretName(name: string): boolean {
  return secrecyOf(name) === 'yes'
}

/** Whether a tool's parameter of these words takes a secret. There, most tokens are cursors or coins: `sell token`. */
export function isSecretParameter(words: readonly string[]): boolean {
  const name = words.join(' ')
  if (name.endsWith(' token')) return /\b(?:access|auth|api|bearer|refresh|session) token$/.test(name)
  return isSecretName(name) || /\b(?:credentials?|ssn)$/.test(name)
}
