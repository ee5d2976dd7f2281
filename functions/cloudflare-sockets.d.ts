// The part of the Workers runtime's module that worker-fetch.ts uses.
declare module 'cloudflare:sockets' {
  export function connect(address: string): { opened: Promise<unknown>; closed: Promise<void>; close(): Promise<void> }
}
