export const MIB = 1024 * 1024

/** The limits that several layers share. Input past one gets a quick refusal, or a finding that names the limit. */
export const LIMITS = {
  defaultTimeoutMs: 10_000,
  /** A whole run ends within this many times `timeout`. */
  timeoutsPerRun: 3,
  inFlight: 6,
  replyBytes: 8 * MIB,
  runBytes: 32 * MIB,
  jsonValues: 500_000,
  /** Bytes alone do not bound memory: `{},` costs twenty times its size once parsed. */
  runJsonValues: 1_500_000,
  nesting: 128,
  listPages: 200,
  listItems: 10_000,
  toolCalls: 200,
  redirects: 5,
  inputBytes: 16 * MIB,
  storedSnapshotBytes: 5 * MIB,
  webhooksPerMonitor: 5,
} as const
