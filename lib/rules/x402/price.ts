import { formatUnits } from 'viem'
import { clip, visible } from '../../base/text.ts'
import type { PaymentOption } from '../../model/report.ts'
import { networkName, takesDecimalAmount } from './networks.ts'
import { findToken } from './tokens.ts'

type PricedOffer = Pick<PaymentOption, 'network' | 'amount' | 'asset'> & { scheme?: string | null }

/** An amount's value, if it is a string of digits of a length that a chain could hold. */
export function atomicUnits(amount: string | null): bigint | undefined {
  return amount !== null && /^\d{1,100}$/.test(amount) ? BigInt(amount) : undefined
}

function describeAmount({ network, amount, asset }: PricedOffer): string {
  const token = findToken(network, asset)
  const units = atomicUnits(amount)
  const what = token?.symbol ?? (asset ? visible(clip(asset, 70)) : 'an unnamed asset')
  if (takesDecimalAmount(network, asset) && /^[\d.]{1,100}$/.test(amount ?? '')) return `${amount} ${what}`
  if (units === undefined) return `an invalid amount of ${what}`
  if (token) return `${formatUnits(units, token.decimals)} ${what}`
  return `${units} atomic ${units === 1n ? 'unit' : 'units'} of ${what}`
}

/** A price for people, such as "0.01 USDC on Base". The decimals of an unknown token are not guessed. */
export function describePrice(offer: PricedOffer): string {
  const { scheme, network } = offer
  const where = network ? ` on ${networkName(network) ?? visible(clip(network, 70))}` : ''
  return `${scheme === 'upto' ? 'up to ' : ''}${describeAmount(offer)}${where}`
}
