const encoded = (text: string, encoding: BufferEncoding = 'base64') => Buffer.from(text).toString(encoding)
const escaped = (text: string, escapeOf: (hex: string) => string) =>
  text.replace(/[+/=]/g, (char) => escapeOf(char.charCodeAt(0).toString(16)))

/** How servers and their frameworks write a value that they were sent. */
export const RESPELLINGS: Record<string, (secret: string) => string> = {
  'in capitals': (secret) => secret.toUpperCase(),
  'in small letters': (secret) => secret.toLowerCase(),
  'with small percent escapes': (secret) => escaped(secret, (hex) => `%${hex}`),
  'percent-encoded twice': (secret) => encodeURIComponent(encodeURIComponent(secret)),
  'percent-encoded but for its slashes': (secret) => encodeURIComponent(secret).replaceAll('%2F', '/'),
  'with spaces for its plus signs': (secret) => secret.replaceAll('+', ' '),
  'with HTML entities': (secret) => escaped(secret, (hex) => `&#x${hex};`),
  'with JSON escapes': (secret) => escaped(secret, (hex) => `\\u00${hex}`),
  'over two lines': (secret) => `${secret.slice(0, 7)}\n  ${secret.slice(7)}`,
  'cut short': (secret) => `${secret.slice(0, -3)}...`,
  'in base64': (secret) => encoded(secret),
  'in base64, after one byte': (secret) => encoded(`:${secret}`),
  'in base64url, after two bytes': (secret) => encoded(`k=${secret}&`, 'base64url'),
  'in hex': (secret) => encoded(secret, 'hex'),
}
