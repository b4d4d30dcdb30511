import type { Input } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'

const UNITS_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 }
/** The longest that Node's timers can wait; beyond it they fire at once. */
const MAX_MS = 2 ** 31 - 1

/** The milliseconds in `500ms`, `30s`, `5m` or `2h`. A bare number is milliseconds, as in an entry's `timeout`. */
export function parseDuration(text: string, option: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?) ?(ms|s|m|h)?$/.exec(text) ?? []
  const ms = Math.round(Number(amount) * (UNITS_MS[unit ?? 'ms'] ?? NaN))
  if (!(ms >= 1 && ms <= MAX_MS))
    throw usage(`${option} must be a time from 1ms to 596h, not "${text}"`, 'such as 500ms, 30s or 5m')
  // Whoever types 30 means seconds, and would see a call cut off that may already have run.
  if (unit === undefined && ms < 100) throw usage(`${option} ${text} needs a unit`, `write ${text}s or ${text}ms`)
  return ms
}

/** The milliseconds that an option gives, if it is there. */
export function durationOf(input: Input, option: string): number | undefined {
  const text = input.value(option)
  return text === undefined ? undefined : parseDuration(text, `--${option}`)
}
