import type { AppContext } from '../context.ts'
import { pageResponse } from '../pages/respond.ts'

const PAGE_WITH_SLASH = /^(\/(?:check|docs|docs\/rules|monitors|status|[mr]\/[\w-]+))\/+$/
const API_PATH = /^\/(?:v1|api|mcp)(?:\/|$)/

/** The answer for a person whose address matches no route. Undefined for a program, which gets JSON. */
export function answerLostReader(c: AppContext): Response | Promise<Response> | undefined {
  if (!['GET', 'HEAD'].includes(c.req.method)) return undefined
  const [, page] = PAGE_WITH_SLASH.exec(c.req.path) ?? []
  if (page) return c.redirect(page + new URL(c.req.url).search, 308)
  if (API_PATH.test(c.req.path) || !c.req.header('accept')?.includes('text/html')) return undefined
  const problem = { title: 'Page not found', detail: 'There is no page at this address.' }
  return pageResponse(({ ProblemPage }) => ProblemPage(problem), { status: 404 })
}
