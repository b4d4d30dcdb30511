export interface ScriptLimits {
  /** The time that a script may compute. Waiting for a tool, a person or a timer does not count. */
  computeMs: number
  /** The time from start to end, waiting included. */
  totalMs: number
  /** The size of the WebAssembly memory, which holds the interpreter too. At least 16 MiB. */
  memoryBytes: number
  /** Tool calls, searches, descriptions and loads together. */
  calls: number
  /** How many of those are under way at once. Further ones wait. */
  parallelCalls: number
  /** The JSON of the returned value, and of one call's arguments. */
  valueChars: number
  /** What is logged past either of these is dropped, with a note. */
  logChars: number
  logLines: number
  codeChars: number
  /** How many scripts one sandbox runs at once. Further ones wait. */
  parallelScripts: number
}

export const DEFAULT_LIMITS: Readonly<ScriptLimits> = {
  computeMs: 30_000,
  totalMs: 60 * 60_000,
  memoryBytes: 256 * 2 ** 20,
  calls: 1000,
  parallelCalls: 16,
  valueChars: 10_000_000,
  logChars: 1_000_000,
  logLines: 10_000,
  codeChars: 1_000_000,
  parallelScripts: 16,
}
