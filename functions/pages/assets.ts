import { ASSETS, type Asset } from './embedded.ts'

/** The browser's entry points in `client/`, by the name that a page asks for. */
export const ASSET_SOURCES = {
  'icon.svg': 'icon.svg',
  'site.css': 'styles/site.css',
  'home.js': 'home.tsx',
  'check.js': 'check.tsx',
  'checker.js': 'checker.ts',
  'monitor.js': 'monitor.tsx',
  'dashboard.js': 'dashboard.tsx',
  'reference.js': 'reference.ts',
  'login-return.js': 'login-return.ts',
  'report.js': 'standalone-report.ts',
} as const

export type AssetName = keyof typeof ASSET_SOURCES

/** The assets inside a report's HTML file, which are the only ones that the package carries. */
export const REPORT_FILE_ASSETS = { style: 'site.css', script: 'report.js' } as const

export const MEDIA_TYPES = { css: 'text/css', js: 'text/javascript', svg: 'image/svg+xml' } as const

export function assetUrl(name: AssetName): string {
  return `/assets/${ASSETS[name]?.file ?? name}`
}

export function assetAt(file: string | undefined): Asset | undefined {
  return Object.values(ASSETS).find((asset) => asset.file === file)
}

export function mediaTypeOf({ file }: Asset): string {
  return `${MEDIA_TYPES[file.split('.').at(-1) as keyof typeof MEDIA_TYPES]}; charset=utf-8`
}
