import { PUBLIC } from '../access.ts'
import type { HttpProblem } from '../problem.ts'
import type { View } from './parts/basics.tsx'
import { type Allowance, securityHeaders } from './policy.ts'

type Views = typeof import('./views.ts')

/** The settings that all page routes share. */
export const PAGE_ROUTE = {
  method: 'get',
  tag: 'Pages',
  access: PUBLIC,
  responses: { 200: { description: 'The page.', text: ['text/html'] } },
} as const

interface PageOptions {
  allow?: Allowance
  status?: number
  headers?: Record<string, string>
}

/** The views are loaded on first use, since Node cannot read JSX and must be able to load the app from source. */
export async function pageResponse(draw: (views: Views) => View, options: PageOptions = {}): Promise<Response> {
  const view = await draw(await import('./views.ts'))
  return new Response(`<!doctype html>${await view.toString()}`, {
    status: options.status,
    headers: { 'content-type': 'text/html; charset=utf-8', ...securityHeaders(options.allow), ...options.headers },
  })
}

/** A refusal as a page. `missing` is its title where the page's subject does not exist. */
export function problemPage({ status, message, extras }: HttpProblem, missing: string): Promise<Response> {
  const title = status === 404 ? missing : 'This page cannot be shown now'
  return pageResponse(({ ProblemPage }) => ProblemPage({ title, detail: message }), { status, headers: extras.headers })
}
