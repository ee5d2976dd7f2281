import { LEASE_MS } from '../../store.ts'

const tables = new WeakMap<object, Map<string, { until: number }>>()

/**
 * A lease that holds within this process, for a store that can grant none. Checks in one process cannot race, and checks
 * in two still agree on their event ids. Gives the function that ends the lease.
 */
export function takeLocalLease(store: object, name: string): (() => void) | undefined {
  const leases = tables.get(store) ?? new Map<string, { until: number }>()
  tables.set(store, leases)
  if ((leases.get(name)?.until ?? 0) > Date.now()) return undefined
  const lease = { until: Date.now() + LEASE_MS }
  leases.set(name, lease)
  return () => {
    if (leases.get(name) === lease) leases.delete(name)
  }
}
