import type { Child } from 'hono/jsx'
import { NAME, VERSION } from '../../lib/base/version.ts'
import { type AssetName, assetUrl } from './assets.ts'
import type { View } from './parts/basics.tsx'

const SECTIONS = [
  ['/', 'Live server'],
  ['/check', 'Files'],
  ['/monitors', 'Monitors'],
  ['/status', 'Status'],
  ['/docs', 'API'],
] as const

interface LayoutProps {
  title: string
  /** The entry of the navigation that this page is. */
  path?: (typeof SECTIONS)[number][0]
  script?: AssetName
  head?: Child
  children: Child
}

export function Layout({ title, path, script, head, children }: LayoutProps): View {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <meta name="description" content="Validate, lint, compare and monitor MCP servers, x402 payments included." />
        <title>{`${title} · ${NAME}`}</title>
        <link rel="icon" type="image/svg+xml" href="/favicon.ico" />
        <link rel="stylesheet" href={assetUrl('site.css')} />
        {script && <script defer src={assetUrl(script)} />}
        {head}
      </head>
      <body>
        <a class="skip" href="#main">
          Skip to content
        </a>
        <header class="masthead">
          <div class="wrap">
            <a class="brand" href="/">
              <img src={assetUrl('icon.svg')} alt="" width="26" height="26" />
              {NAME}
            </a>
            <nav aria-label="Site">
              {SECTIONS.map(([href, label]) => (
                <a href={href} aria-current={href === path ? 'page' : undefined}>
                  {label}
                </a>
              ))}
            </nav>
          </div>
        </header>
        <main id="main" class="wrap" tabindex={-1}>
          {script && (
            <noscript>
              <p class="notice warn">The forms on this page need JavaScript.</p>
            </noscript>
          )}
          {children}
        </main>
        <footer class="wrap hint">
          <span>{`${NAME} ${VERSION}`}</span>
          <span>No cookies, no trackers, and nothing from another site.</span>
        </footer>
        <div id="announcer" class="unseen" aria-live="polite" />
      </body>
    </html>
  )
}
