import dns from 'node:dns'

// Tests stay on this machine, so the address guard's look-ups of example names are answered here.
const lookup = dns.promises.lookup
dns.promises.lookup = (async (name, options) => {
  if (name === 'localhost') return lookup(name, options)
  throw Object.assign(new Error(`getaddrinfo ENOTFOUND ${name}`), { code: 'ENOTFOUND' })
}) as typeof lookup
