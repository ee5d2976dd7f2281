import { fromBase64 } from '../../lib/base/bytes.ts'
import { sharingSettings } from '../../lib/monitor/instance/sharing.ts'
import { textSetting } from '../../lib/monitor/instance/variables.ts'
import { assetAt, MEDIA_TYPES, mediaTypeOf } from '../pages/assets.ts'
import { ASSETS, type Asset } from '../pages/embedded.ts'
import { securityHeaders } from '../pages/policy.ts'
import { PAGE_ROUTE, pageResponse } from '../pages/respond.ts'
import { HttpProblem } from '../problem.ts'
import { addRoute, createRouter, type Router } from '../route.ts'
import { statusPageRoutes } from './status-page.ts'

export const pageRoutes: Router = createRouter()

addRoute(pageRoutes, {
  ...PAGE_ROUTE,
  path: '/',
  summary: 'Validate a server, and start monitoring it',
  description: '`?endpoint=` fills the form, which then waits for a click.',
  handle(c) {
    const sharing = sharingSettings(c.env ?? {})
    const props = {
      exampleEndpoint: textSetting(c.env ?? {}, 'EXAMPLE_ENDPOINT'),
      whyNoSharing: 'whyNot' in sharing ? sharing.whyNot : undefined,
    }
    return pageResponse(({ HomePage }) => HomePage(props), { allow: "connect-src 'self'" })
  },
})

// With no `connect-src`, the browser itself sees to it that the text stays on the page.
addRoute(pageRoutes, {
  ...PAGE_ROUTE,
  path: '/check',
  summary: 'Check a message or a file in the browser',
  handle: () => pageResponse(({ CheckPage }) => CheckPage(), { allow: "worker-src 'self'" }),
})

pageRoutes.route('/', statusPageRoutes)

function assetResponse(asset: Asset | undefined, caching: string): Response {
  if (!asset) throw new HttpProblem(404, 'There is no such file in this build. Reload the page.')
  // A Web Worker is bound by the policy that comes with its script.
  const headers = { 'content-type': mediaTypeOf(asset), 'cache-control': caching, ...securityHeaders() }
  const compressed = new Blob([fromBase64(asset.gzip) ?? '']).stream()
  return new Response(compressed.pipeThrough(new DecompressionStream('gzip')), { headers })
}

addRoute(pageRoutes, {
  ...PAGE_ROUTE,
  path: '/assets/{file}',
  summary: 'A script, style sheet or image of the pages',
  responses: { 200: { description: 'Its name changes when it does.', text: Object.values(MEDIA_TYPES) } },
  handle: (c) => assetResponse(assetAt(c.req.param('file')), 'public, max-age=31536000, immutable'),
})

addRoute(pageRoutes, {
  ...PAGE_ROUTE,
  path: '/favicon.ico',
  summary: 'The icon, where browsers look for it',
  responses: { 200: { description: 'The icon.', text: [MEDIA_TYPES.svg] } },
  handle: () => assetResponse(ASSETS['icon.svg'], 'public, max-age=86400'),
})
