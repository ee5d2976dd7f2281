import type { EvidenceGrade, Grounds } from '../profile.ts'

export function from(evidence: EvidenceGrade, source: string): Grounds {
  return { evidence, source }
}

/** A bug report or pull request on GitHub that quotes the refusal. */
export function observedIn(path: string): Grounds {
  return from('observed', `https://github.com/${path}`)
}

export function words(text: string): string[] {
  return text.split(' ')
}

export const PLAIN_NAME = '^[a-zA-Z0-9_-]+$'
export const VALUE_BOUNDS = words('minimum maximum exclusiveMinimum exclusiveMaximum multipleOf minLength maxLength')
