/** Whether the text opens an object or an array. A TOML table's header does not. */
export function beginsAsJson(text: string): boolean {
  return /^\s*(?:\{|\[(?!\[?[A-Za-z_]))/.test(text)
}
