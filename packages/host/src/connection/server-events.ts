import { redact } from '@mcpmoor/diagnostics'
import type { SessionHandlers } from '@mcpmoor/protocol'
import { dateOf } from '@mcpmoor/protocol/internal'
import { type RawJson, scalarText, singleLine } from '@mcpmoor/raw-json'
import type { HostEvent } from '../api.ts'
import type { Runtime } from '../runtime.ts'

/** A log message is cut here once it is masked. It is masked well past that, so that no half of a secret shows. */
const [MAX_LOG_LENGTH, MASKED_LENGTH] = [16 * 1024, 64 * 1024]

/** Turns what a session says of its server into the host's events, with the secrets masked. */
export function sessionEvents(
  runtime: Runtime,
  server: string,
  secrets: Set<string>,
): Pick<SessionHandlers<never>, 'log' | 'fault' | 'trace'> {
  return {
    log: (line, stream) => runtime.emit({ type: stream ?? 'stderr', server, line: redact(line, secrets) }),
    fault: (fault) =>
      runtime.emit({ type: 'fault', server, fault: { ...fault, message: redact(fault.message, secrets) } }),
    trace: runtime.traces
      ? (direction, text) => {
          const time = dateOf(runtime.clock)
          runtime.emit({ type: 'message', server, direction, time, text: redact(singleLine(text), secrets) })
        }
      : undefined,
  }
}

/** The event for `notifications/message`. Masking is costly and most of a flood is never read, so it waits for a reader. */
export function logEvent(server: string, params: RawJson, secrets: Set<string>): HostEvent {
  return {
    type: 'log',
    server,
    get line() {
      const [level, logger] = ['level', 'logger'].map((key) => scalarText(params.get(key)?.value))
      const data = params.get('data')
      const text = typeof data?.value === 'string' ? data.value : singleLine(data?.text ?? '')
      const line = `${level}${logger ? ` ${logger}` : ''}: ${text}`
      return redact(line.slice(0, MASKED_LENGTH), secrets).slice(0, MAX_LOG_LENGTH)
    },
  }
}
