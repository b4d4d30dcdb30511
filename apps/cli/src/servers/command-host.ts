import type { Diagnostic } from '@mcpmoor/diagnostics'
import {
  createHost,
  type Host,
  type HostEvent,
  type HostOptions,
  type KeyValueStore,
  type RequestOptions,
} from '@mcpmoor/host'
import type { Progress } from '@mcpmoor/protocol'
import { MODERN_REVISION } from '@mcpmoor/protocol/internal'
import type { Plan } from '@mcpmoor/scopes'
import { durationOf } from '../arguments/duration.ts'
import { faultLine } from '../display/diagnostics.ts'
import { describeRemedy, withHint } from '../display/remedy.ts'
import { canAsk, type Invocation } from '../framework/context.ts'
import { terminalAudience } from '../terminal/audience.ts'
import { serverMask } from './server-words.ts'

/** A host that asks its questions on the terminal, if there is one, and is closed when the command ends. */
export function commandHost(cli: Invocation, plan: Plan, options: HostOptions = {}): Host {
  cli.signal.throwIfAborted()
  const audience = canAsk(cli) ? terminalAudience(cli) : {}
  // The tools of a command that is typed out change as their author works, so no record of them is kept.
  const stores = cli.flag('stdio') ? { tools: memoryStore(), lists: memoryStore() } : undefined
  const host = createHost(plan, { logs: true, describeRemedy, audience, stores, ...options })
  cli.onExit(() => host.close())
  host.on((event) => tell(cli, event), { messages: cli.out.tracing })
  return host
}

function memoryStore(): KeyValueStore {
  const texts = new Map<string, string>()
  return {
    get: (key) => Promise.resolve(texts.get(key.join('/'))),
    set: (key, text) => Promise.resolve(void texts.set(key.join('/'), text)),
    delete: (key) => Promise.resolve(void texts.delete(key.join('/'))),
    list: () => Promise.resolve([]),
  }
}

/** In revision 2026-07-28 a server sends no log message unless it is asked to. `--debug` asks every server for all. */
export function askForLogs(cli: Invocation, host: Host): void {
  host.on((event) => {
    const details = event.type === 'state' && event.state.status === 'connected' ? event.state.details : undefined
    if (details?.capabilities.logging && (cli.flag('debug') || details.revision === MODERN_REVISION))
      host.setLogLevel(cli.flag('debug') ? 'debug' : 'info')
  })
}

/** Every user has to know of this fault, since `NaN` in a result has become `null`. */
export const changesData = ({ code }: Diagnostic): boolean => code === 'invalid-json'

export function tell({ out }: Invocation, event: HostEvent) {
  if (event.type === 'warning')
    out.warn(withHint(event.server ? `${event.server}: ${event.message}` : event.message, event))
  else if (event.type === 'fault' && changesData(event.fault)) out.warn(`${event.server}: ${faultLine(event.fault)}`)
  else if (!out.debugging) return
  else if (event.type === 'message')
    out.trace(event.time, `${event.direction === 'sent' ? '→' : '←'} ${event.server} ${event.text}`)
  else if (event.type === 'stderr') out.debug(`${event.server}: ${event.line}`)
  else if (event.type === 'stdout' || event.type === 'log') out.debug(`${event.server} (${event.type}): ${event.line}`)
  else if (event.type === 'fault' && event.fault.code !== 'stdout-junk')
    out.debug(`${event.server} (fault): ${faultLine(event.fault)}`)
  else if (event.type === 'state') out.debug(`${event.server} is ${event.state.status}`)
  else if (event.type === 'call') out.debug(`${event.server} ${event.tool} took ${Math.round(event.ms)} ms`)
}

/** Such as `40%`, or a bare count where the server gives no total. */
export const progressAmount = ({ progress, total }: Progress): string =>
  total ? `${Math.round((100 * progress) / total)}%` : String(progress)

/** The command's signal and `--timeout`, with the server's progress shown after `label`. */
export function requestOptions(cli: Invocation, label: string, host: Host, server: string): RequestOptions {
  return {
    signal: cli.signal,
    timeoutMs: durationOf(cli, 'timeout'),
    onProgress({ value }) {
      const words = value.message ? ` ${serverMask(host, server)(String(value.message))}` : ''
      cli.out.progress.update(`${label}: ${progressAmount(value)}${words}`)
    },
  }
}
