import ipaddr from 'ipaddr.js'

const PRIVATE_SUFFIX = /(^|\.)(localhost|local|localdomain|internal|intranet|lan|home|corp|home\.arpa)$/

/** The ranges that are reserved for documentation. They are not routed, so they cannot reach a private network. */
const DOCUMENTATION_RANGES = ['192.0.2.0/24', '198.51.100.0/24', '203.0.113.0/24']

export function isPrivateAddress(text: string): boolean {
  if (!ipaddr.isValid(text)) return true
  const address = ipaddr.process(text)
  if (address.kind() === 'ipv4') {
    return (
      address.range() !== 'unicast' && !DOCUMENTATION_RANGES.some((range) => address.match(ipaddr.parseCIDR(range)))
    )
  }
  // On a NAT64 network every IPv4 host has such an address, so the one inside it decides.
  if (address.match(ipaddr.parseCIDR('64:ff9b::/96')))
    return isPrivateAddress(address.toByteArray().slice(12).join('.'))
  return address.range() !== 'unicast' || !address.match(ipaddr.parseCIDR('2000::/3'))
}

function bare(hostname: string): string {
  let end = hostname.length
  while (hostname[end - 1] === '.') end--
  return hostname.slice(0, end).replace(/^\[|\]$/g, '')
}

/** Takes `URL.hostname`, in which decimal, octal, hexadecimal and Unicode spellings are already normalised. */
export function isPrivateHost(hostname: string): boolean {
  const host = bare(hostname)
  if (ipaddr.isValid(host)) return isPrivateAddress(host)
  // A name with no dot is found in a hosts file or through a search domain.
  return !host.includes('.') || PRIVATE_SUFFIX.test(host)
}

export function parseHttpUrl(text: string, base?: string | URL): URL | undefined {
  if (!URL.canParse(text, base)) return undefined
  const url = new URL(text, base)
  return url.protocol === 'http:' || url.protocol === 'https:' ? url : undefined
}

export function withoutFragment(url: string): string {
  return new URL(url).href.replace(/#.*/, '')
}

/** Takes `URL.hostname`. */
export function isLoopbackHost(hostname: string): boolean {
  const host = bare(hostname)
  return ipaddr.isValid(host) ? ipaddr.process(host).range() === 'loopback' : /(^|\.)localhost$/.test(host)
}
