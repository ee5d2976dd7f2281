import type { Report } from '../lib/model/report.ts'

/**
 * A report as one HTML file. The pages draw it, with JSX and style sheets that only a build can read, so
 * scripts/bundle.ts puts functions/pages/report-file.tsx in the place of this file.
 */
export function reportAsHtml(_report: Report): Promise<string> {
  return Promise.reject(new Error('The html format needs the built command. Run "npm run build", then dist/cli.js.'))
}
