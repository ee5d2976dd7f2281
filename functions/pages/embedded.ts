export interface Asset {
  /** The file name, with a hash of the content so that it can be cached for good. */
  file: string
  /** The content, compressed and in base64, which halves what a server has to load at its start. */
  gzip: string
}

/** The assets by plain name, such as `home.js`. scripts/bundle.ts fills this in a bundle. From source it is empty. */
export const ASSETS: Readonly<Record<string, Asset>> = {}
