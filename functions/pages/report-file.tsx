import { raw } from 'hono/html'
import { toBase64, utf8 } from '../../lib/base/bytes.ts'
import { unpackText } from '../../lib/base/gzip.ts'
import { NAME, VERSION } from '../../lib/base/version.ts'
import { shareable } from '../../lib/format/shareable.ts'
import type { Report } from '../../lib/model/report.ts'
import { type AssetName, REPORT_FILE_ASSETS } from './assets.ts'
import { ASSETS } from './embedded.ts'
import { StandaloneReport, titleOf } from './standalone-report.tsx'

/** An asset's text, and the hash by which a policy allows that text and no other. */
async function inlined(name: AssetName): Promise<{ text: string; hash: string }> {
  const asset = ASSETS[name]
  const text = asset ? await unpackText(asset.gzip) : ''
  return { text, hash: `'sha256-${toBase64(new Uint8Array(await crypto.subtle.digest('SHA-256', utf8(text))))}'` }
}

/** A report as one file that needs no other. Such a file is passed on, so it is masked as a shared report is. */
export async function reportAsHtml(given: Report): Promise<string> {
  const report = shareable(given)
  const [style, script] = await Promise.all([inlined(REPORT_FILE_ASSETS.style), inlined(REPORT_FILE_ASSETS.script)])
  const policy = `default-src 'none'; style-src ${style.hash}; script-src ${script.hash}; img-src data:; base-uri 'none'; form-action 'none'`
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <meta name="referrer" content="no-referrer" />
        <meta name="robots" content="noindex, nofollow" />
        <title>{`${titleOf(report)} · ${NAME}`}</title>
        {/* Without an icon of its own, a browser would ask the file's host for one. */}
        <link rel="icon" href="data:," />
        <style>{raw(style.text)}</style>
      </head>
      <body>
        <main id="main" class="wrap">
          <StandaloneReport heading="MCP server report" report={report} />
        </main>
        <footer class="wrap hint">{`${NAME} ${VERSION}`}</footer>
        <div id="announcer" class="unseen" aria-live="polite" />
        <script>{raw(script.text)}</script>
      </body>
    </html>
  )
  return `<!doctype html>${await page.toString()}`
}
