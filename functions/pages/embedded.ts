export interface Asset {
  /** The file name, with a hash of the content so that it can be cached for good. */
  file: string
  text: string
}

/** The assets by plain name, such as `home.js`. scripts/bundle.ts fills this in a bundle. From source it is empty. */
export const ASSETS: Readonly<Record<string, Asset>> = {}
