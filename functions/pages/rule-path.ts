export const RULES_PATH = '/docs/rules'

/** The address of a rule's entry. A code's slashes stay, as in `/docs/rules/tool/name-length`. */
export function rulePath(code: string): string {
  // A code in an opened report may be anything, and a dot segment would lead out of the rules.
  const isPlain = /^[\w-]+(\/[\w-]+)*$/.test(code)
  return isPlain ? `${RULES_PATH}/${code}` : `${RULES_PATH}?${new URLSearchParams({ q: code })}`
}
