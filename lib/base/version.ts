import manifest from '../../package.json' with { type: 'json' }

export const NAME = 'mcp-lookout'
export const VERSION: string = manifest.version
