import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { LOGIN_MINUTES, LoginError } from '../../lib/client/grant/login.ts'
import { UsageError } from '../output.ts'

const CALLBACK_PATH = '/callback'
const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
}

/** The two halves of a login, which run here or on an instance. */
export type Begin<Result> = (
  redirectUri: string,
) => Promise<{ url: string; finish(callback: URLSearchParams): Promise<Result> }>

export interface BrowserFlags {
  /** Undefined without `--no-browser`: commander sets such defaults before `main.ts` has loaded the command. */
  browser?: boolean
  port?: number
}

/** The address is printed too, so a machine without a browser loses nothing. */
function openBrowser(url: string): void {
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? []
  spawn(program, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref()
}

/** Sends the person to approve a login, and finishes it when their browser comes back to a loopback port. */
export async function approveInBrowser<Result>(
  { browser = true, port = 0 }: BrowserFlags,
  begin: Begin<Result>,
): Promise<Result> {
  if (!Number.isInteger(port) || port < 0 || port > 65_535) throw new UsageError('--port takes a number up to 65535.')
  const server = createServer()
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error: NodeJS.ErrnoException) => {
    throw new UsageError(`Cannot listen on 127.0.0.1:${port} (${error.code}). Give another --port.`)
  })
  let timer: NodeJS.Timeout | undefined
  try {
    const redirectUri = `http://127.0.0.1:${(server.address() as AddressInfo).port}${CALLBACK_PATH}`
    const { url, finish } = await begin(redirectUri)
    const state = new URL(url).searchParams.get('state')
    return await new Promise<Result>((resolve, reject) => {
      let isAnswered = false
      server.on('request', (request, response) => {
        const say = (status: number, text: string, then?: () => void): void => {
          const headers = { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff' }
          response.writeHead(status, { ...headers, connection: 'close' }).end(`${text}\n`)
          then?.()
        }
        const [path, ...query] = (request.url ?? '').split('?')
        const callback = new URLSearchParams(query.join('?'))
        if (path !== CALLBACK_PATH || isAnswered) return say(404, 'There is nothing here.')
        // Any page can send a browser here, so a wrong state must not end the login.
        if (callback.get('state') !== state) {
          process.stderr.write('A redirect came without the state that we sent, and was ignored. Still waiting.\n')
          return say(400, 'This is not the answer to the login that is waiting: its state differs.')
        }
        isAnswered = true
        clearTimeout(timer)
        finish(callback).then(
          (result) => say(200, 'You are logged in. You can close this page.', () => resolve(result)),
          (error: unknown) => say(400, 'The login failed. The terminal says why.', () => reject(error)),
        )
      })
      const late = `Nobody came back to ${redirectUri} within ${LOGIN_MINUTES} minutes. If the browser showed an error, the issuer may not know the client or that redirect URI.`
      timer = setTimeout(() => reject(new LoginError('authorization', late)), LOGIN_MINUTES * 60_000)
      process.stderr.write(`${browser ? 'Opening' : 'Open'} this address, and approve the login there:\n`)
      process.stdout.write(`${url}\n`)
      if (browser) openBrowser(url)
    })
  } finally {
    clearTimeout(timer)
    server.close()
    // A browser opens spare connections, which would keep the process alive.
    setTimeout(() => server.closeAllConnections(), 200).unref()
  }
}
