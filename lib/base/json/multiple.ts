/** A number as its decimal digits and a power of ten: 0.25 gives 25 and -2. */
function decimalOf(value: number): [digits: bigint, exponent: number] {
  const [mantissa = '', exponent] = value.toExponential().split('e')
  const [whole = '', fraction = ''] = mantissa.split('.')
  return [BigInt(whole + fraction), Number(exponent) - fraction.length]
}

/** JSON Schema's `multipleOf`, on the decimals that were written. In floating point, 0.3 / 0.1 is no integer. */
export function isMultipleOf(value: number, step: number): boolean {
  if (step === 0 || !Number.isFinite(value) || !Number.isFinite(step)) return false
  if (Number.isSafeInteger(value) && Number.isSafeInteger(step)) return value % step === 0
  const [[digits, exponent], [stepDigits, stepExponent]] = [decimalOf(value), decimalOf(step)]
  const scale = 10n ** BigInt(Math.abs(exponent - stepExponent))
  return (exponent > stepExponent ? (digits * scale) % stepDigits : digits % (stepDigits * scale)) === 0n
}
