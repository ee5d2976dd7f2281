import ipaddr from 'ipaddr.js'

const BAD_ESCAPE = /%(?![\da-fA-F]{2})/

function hostFault(host: string): string | undefined {
  const bracketed = /^\[([^\]]*)\](.*)$/.exec(host)
  if (host.includes('[') && !(bracketed && ipaddr.IPv6.isValid(bracketed[1]?.split('%25')[0] ?? ''))) {
    return 'has brackets in its host that hold no IPv6 address'
  }
  const colon = host.lastIndexOf(':')
  const port = bracketed ? bracketed[2] : colon === -1 ? '' : host.slice(colon)
  if (!/^(?::\d*)?$/.test(port ?? '')) return 'has a port that is not a number'
  if (/[ \\^`{|}]/.test(host)) return 'has a space or another character in its host that is not allowed there'
  return /%(?!25|[89a-fA-F])/.test(host) ? 'has a percent escape in its host' : undefined
}

/**
 * Why Go's `url.Parse` refuses a URL, or why it is neither a path nor a full HTTP URL. The answer continues "The URL ...",
 * and never quotes it. The WHATWG parser would not do: it repairs most of these.
 */
export function urlFault(url: string): string | undefined {
  const [beforeFragment = ''] = url.split('#', 1)
  const [target = ''] = beforeFragment.split('?', 1)
  if (/[^ -~\x80-\uffff]/.test(beforeFragment)) return 'holds a line break or another control character'
  if (BAD_ESCAPE.test(target) || BAD_ESCAPE.test(url.slice(beforeFragment.length))) {
    return 'has a "%" that is not followed by two hexadecimal digits'
  }
  const scheme = /^([a-z][a-z\d+.-]*):/i.exec(target)?.[1]
  const rest = scheme ? target.slice(scheme.length + 1) : target
  const authority = /^\/\/([^/]*)/.exec(rest)?.[1] ?? ''
  const userEnd = authority.lastIndexOf('@') + 1
  const host = authority.slice(userEnd)
  if (scheme ? !host : /^[^/]*:/.test(rest)) return 'has a ":" near its start, but no "http://" or "https://" and host'
  if (scheme && !/^https?$/i.test(scheme)) return 'has a scheme other than http and https'
  if (/[^\w.:~!$&'()*+,;=%@-]/.test(authority.slice(0, userEnd))) {
    return 'has a character in its user name or password that must be percent-encoded'
  }
  return hostFault(host)
}
