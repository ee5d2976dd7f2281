import { onTestFinished } from 'vitest'
import { type FakeConfig, fakeServer } from '../servers/fake.ts'

/** Closes the server when the running test ends. */
export async function forThisTest<Server extends { close(): unknown }>(starting: Promise<Server>) {
  const server = await starting
  onTestFinished(async () => void (await server.close()))
  return server
}

export const fake = (config: Partial<FakeConfig> = {}) => forThisTest(fakeServer(config))

export const codesOf = ({ findings }: { findings: { code: string }[] }) => findings.map(({ code }) => code)

export const errorsOf = <F extends { severity: string }>({ findings }: { findings: F[] }) =>
  findings.filter(({ severity }) => severity === 'error')
