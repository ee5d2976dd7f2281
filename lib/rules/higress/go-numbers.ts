const INTEGER = /^([-+]?)(?:0[xX]([\da-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9]\d*))$/
const DECIMAL_FLOAT = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/
const HEX_FLOAT = /^[-+]?0[xX](?=\.?[\da-fA-F])([\da-fA-F]*)(?:\.([\da-fA-F]*))?[pP]([-+]?\d+)$/

/** The value of a Go integer literal without underscores, if it fits in 64 bits. A leading 0 means octal. */
export function goInteger(text: string): number | undefined {
  const [, sign, hex, binary, octal, decimal] = INTEGER.exec(text) ?? []
  const digits = (hex ?? binary ?? octal ?? decimal)?.replace(/^0+/, '')
  if (digits === undefined || digits.length > 64) return undefined
  const size = BigInt(`${hex ? '0x' : binary ? '0b' : octal ? '0o' : ''}0${digits}`)
  const most = sign === '-' ? 2n ** 63n : sign === '+' ? 2n ** 63n - 1n : 2n ** 64n - 1n
  return size > most ? undefined : Number(sign === '-' ? -size : size)
}

function isFloat(text: string): boolean {
  if (DECIMAL_FLOAT.test(text)) return Number.isFinite(Number(text))
  const [, whole, fraction = '', exponent] = HEX_FLOAT.exec(text) ?? []
  if (whole === undefined) return false
  const digits = (whole + fraction).replace(/^0+/, '')
  const leadingBits = Number.parseInt(digits.charAt(0), 16).toString(2).length
  return digits === '' || leadingBits + 4 * (digits.length - 1 - fraction.length) + Number(exponent) <= 1024
}

/** Go allows an underscore only between two digits, or after a base prefix. */
function withoutSeparators(text: string): string {
  const separator = /^[-+]?0[xX]/.test(text) ? /(?<=[\da-fA-FxX])_(?=[\da-fA-F])/g : /(?<=[\dbBoO])_(?=\d)/g
  return text.replace(separator, '')
}

/** Whether Go reads a text as one number: an integer, a float or an imaginary number. */
export function isGoNumber(written: string): boolean {
  const text = withoutSeparators(written)
  if (text.endsWith('i')) return isFloat(text.slice(0, -1))
  return goInteger(text) !== undefined || (/[.eEpP]/.test(text) && isFloat(text))
}

/** Whether Go reads two texts, the second with its sign and its `i`, as a complex number. */
export function isGoComplex(real: string, imaginary: string): boolean {
  return imaginary.endsWith('i') && isFloat(withoutSeparators(real)) && isGoNumber(imaginary)
}
