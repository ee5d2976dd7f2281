/** A request that is well formed, but that the monitors as they stand do not allow. */
export class Refusal extends Error {
  override name = 'Refusal'
  readonly reason: 'missing' | 'conflict'

  constructor(reason: Refusal['reason'], message: string) {
    super(message)
    this.reason = reason
  }
}

export function keyTaken(): Refusal {
  return new Refusal('conflict', 'Another monitor has this key. Give another, or change that monitor.')
}
