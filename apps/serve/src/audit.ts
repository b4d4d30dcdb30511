import { closeSync, mkdirSync, openSync, writeSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError, messageOf, redact, systemCode } from '@mcpmoor/diagnostics'
import { type Observed, type Observer, type Outcome, RpcError, type Trace } from '@mcpmoor/host'
import { type RawJson, scalarText, singleLine } from '@mcpmoor/raw-json'
import { HttpError } from './http/http-error.ts'

const VERSION = 1
/** A client chooses its own name, and those that it asks for. */
const MAX_NAME = 500
const MAX_PAYLOAD = 64 * 1024
/** Anybody can cause a line about a request that has no valid token, so these must not fill the disk. */
const MAX_STRANGERS_A_MINUTE = 600
const DENIALS = ['denied', 'blocked', 'disabled', 'needs-approval', 'needs-auth']

export interface AuditOptions {
  /** Also records arguments, results and the messages of errors. */
  payloads?: boolean
  warn?: (message: string) => void
}

export interface AuditLog {
  observer: Observer
  /** Writes what is waiting, and says whether the file took it all. Until it does, every operation is refused. */
  flush(): boolean
}

const cut = (text: unknown) => scalarText(text).slice(0, MAX_NAME) || undefined

function outcomeOf(outcome: Outcome) {
  if ('result' in outcome) return { outcome: outcome.result.get('isError')?.value === true ? 'tool-error' : 'ok' }
  const { error } = outcome
  if (error instanceof HttpError)
    return {
      outcome: [401, 403].includes(error.status) ? 'denied' : 'error',
      status: error.status,
      code: error.serverMessage,
    }
  if (error instanceof RpcError) return { outcome: 'error', code: error.rpcCode }
  if (!(error instanceof McpmoorError)) return { outcome: 'error' }
  const { code, retryAfterMs } = error
  if (retryAfterMs !== undefined) return { outcome: 'rate-limited', retryAfterMs: Math.ceil(retryAfterMs) }
  return { outcome: DENIALS.includes(code) ? 'denied' : code === 'cancelled' ? code : 'error', code }
}

function recordOf({ method, server, name, principal, client, trace }: Observed) {
  const named = method === 'tools/call' ? 'tool' : method === 'prompts/get' ? 'prompt' : 'name'
  return {
    version: VERSION,
    time: new Date().toISOString(),
    user: principal?.id ?? null,
    client: cut(client?.info?.name) ?? null,
    clientId: cut(principal?.claims.client_id ?? principal?.claims.azp),
    method: cut(method),
    server: cut(server),
    // A URI may hold a credential.
    [named]: named === 'name' && name ? redact(name.slice(0, 2 * MAX_NAME)).slice(0, MAX_NAME) : cut(name),
    traceId: /^\w\w-(\w{32})-/.exec(trace?.traceparent ?? '')?.[1],
  }
}

/** As it was written, so that large numbers stay exact. A line break can stand only between tokens. */
function member(name: string, json: RawJson | undefined): string {
  if (!json) return ''
  const { text } = json
  if (text.length <= MAX_PAYLOAD) return `,"${name}":${singleLine(text)}`
  return `,"${name}Start":${JSON.stringify(text.slice(0, MAX_PAYLOAD))}`
}

function payloadsOf({ params }: Observed, outcome: Outcome): string {
  const end =
    'result' in outcome ? member('result', outcome.result) : `,"message":${JSON.stringify(messageOf(outcome.error))}`
  return member('arguments', params.get('arguments')) + end
}

/** Appends a line of JSON to `file` for each operation and each refusal. It throws if the file cannot be written. */
export function openAuditLog(file: string, { payloads, warn }: AuditOptions = {}): AuditLog {
  let waiting = ''
  let unwritten = Buffer.alloc(0)
  let failure: McpmoorError | undefined
  const strangers = { since: -Infinity, count: 0, skipped: 0 }
  /** The inbound requests, by their trace, that have led to no operation yet. */
  const unanswered = new WeakSet<Trace>()

  /** The file is opened anew each time, so that it can be rotated by renaming it. */
  function append(): void {
    unwritten = Buffer.concat([unwritten, Buffer.from(waiting)])
    waiting = ''
    const descriptor = openSync(file, 'a', 0o600)
    try {
      while (unwritten.length > 0) unwritten = unwritten.subarray(writeSync(descriptor, unwritten))
    } finally {
      closeSync(descriptor)
    }
  }

  const unwritable = (cause: unknown, name: string) =>
    new McpmoorError('not-saved', `the audit log${name} cannot be written (${systemCode(cause) ?? messageOf(cause)})`, {
      cause,
    })

  function flush(): boolean {
    try {
      if (waiting || failure) append()
      failure = undefined
    } catch (cause) {
      if (!failure) warn?.(`${unwritable(cause, ` ${file}`).message}, so requests are refused until it can`)
      failure = unwritable(cause, '')
    }
    return !failure
  }

  function admitsStranger(now: number): boolean {
    if (now - strangers.since >= 60_000) Object.assign(strangers, { since: now, count: 0 })
    if (++strangers.count <= MAX_STRANGERS_A_MINUTE) return true
    strangers.skipped++
    return false
  }

  const observer: Observer = (observed) => {
    const { direction, method, name } = observed
    if (failure && !flush()) throw failure
    const began = performance.now()
    const isStranger = !method && !observed.principal
    if (isStranger && !admitsStranger(began)) return undefined
    const record = recordOf(observed)
    if (isStranger && strangers.skipped) Object.assign(record, { skippedBefore: strangers.skipped })
    if (isStranger) strangers.skipped = 0
    // The line of an operation stands for the request that made it. A script has a line of its own as well.
    const isScript = method === 'tools/call' && name === 'run_script'
    const trace = direction === 'inbound' && !isScript ? observed.trace : undefined
    if (trace) unanswered.add(trace)
    else if (observed.trace) unanswered.delete(observed.parentTrace ?? observed.trace)
    return {
      end(outcome) {
        if (trace && !unanswered.has(trace)) return
        const durationMs = Math.round((performance.now() - began) * 10) / 10
        const line = JSON.stringify(
          Object.assign(record, outcomeOf(outcome), { durationMs, address: observed.peer.address }),
        )
        if (!waiting) setImmediate(flush)
        waiting += `${payloads ? `${line.slice(0, -1)}${payloadsOf(observed, outcome)}}` : line}\n`
      },
    }
  }

  try {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 })
    append()
  } catch (cause) {
    throw unwritable(cause, ` ${file}`)
  }
  return { observer, flush }
}
