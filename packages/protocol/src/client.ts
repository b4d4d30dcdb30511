import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import { isObject, type RawJson, scalarText } from '@mcpmoor/raw-json'
import { sleep } from './clock.ts'
import { EXTENSIONS } from './extensions.ts'
import { fault } from './faults.ts'
import type { ClientCapabilities, Implementation, ServerCapabilities } from './messages.ts'
import { requestHeaders } from './mirrored-headers.ts'
import { META, MODERN_REVISION, SESSION_REVISIONS } from './revisions.ts'
import { RPC, RpcError } from './rpc-error.ts'
import type { SessionRequestOptions, Params, Session } from './session.ts'
import { withAbortSignal } from './signal.ts'
import { TransportError } from './transport.ts'

/** How often a server may ask for more input before one request is given up. */
const MAX_INPUT_ROUNDS = 64
/** The pause before asking again a server that wants no input, only another round. */
const EMPTY_ROUND_MS = 250

export interface ClientIdentity {
  info: Implementation
  capabilities: ClientCapabilities
}

/** What a server said about itself on connecting. */
export interface ServerDetails {
  revision: string
  capabilities: ServerCapabilities
  info?: Implementation
  instructions?: string
}

/** A session whose revision is settled. `request` is the same in either era. */
export interface Client<Caller = unknown> {
  session: Session<Caller>
  details: ServerDetails
  request<T>(method: string, params: Params, options?: SessionRequestOptions<Caller>): Promise<RawJson<T>>
}

function detailsOf(
  { report }: Pick<Session, 'report'>,
  revision: string,
  result: Record<string, unknown>,
  info: unknown,
): ServerDetails {
  const isModern = revision === MODERN_REVISION
  const malformed = (member: string, expected: string) =>
    report(
      fault(
        'error',
        'malformed-handshake',
        `"${member}" is missing or malformed`,
        `send ${expected}`,
        isModern ? 'server/discover' : 'initialize',
      ),
    )
  if (!isObject(result.capabilities) || !Object.values(result.capabilities).every(isObject))
    malformed('capabilities', 'an object of objects, such as {"tools": {}}')
  const isNamed = isObject(info) && typeof info.name === 'string' && typeof info.version === 'string'
  if (!isNamed && (info || !isModern)) malformed('serverInfo', 'an object with a "name" and a "version", both strings')
  if ('instructions' in result && typeof result.instructions !== 'string')
    malformed('instructions', 'a string, or leave it out')
  return {
    revision,
    capabilities: isObject(result.capabilities) ? result.capabilities : {},
    ...(isObject(info) && { info: info as Implementation }),
    ...(typeof result.instructions === 'string' && { instructions: result.instructions }),
  }
}

/** The older revision to offer a server that answers ours with an error, where it should name its own. */
function revisionAfter(refused: string, error: unknown): string | undefined {
  const rpc = error instanceof RpcError ? error : undefined
  if (!rpc && !(error instanceof TransportError && error.failure === 'http')) return undefined
  const words = `${messageOf(error)} ${rpc?.data?.text ?? ''}`
  const older = SESSION_REVISIONS.filter((revision) => revision < refused)
  const aboutRevision =
    rpc?.rpcCode === RPC.unsupportedRevision || /(?:protocol|mcp|unsupported).?version|revision/i.test(words)
  return (
    older.find((revision) => words.includes(revision)) ??
    (aboutRevision || words.includes(refused) ? older[0] : undefined)
  )
}

async function offer<Caller>(
  session: Session<Caller>,
  us: ClientIdentity,
  revision: string,
): Promise<Record<string, unknown>> {
  try {
    const hello = { protocolVersion: revision, capabilities: us.capabilities, clientInfo: us.info }
    return (await session.request<Record<string, unknown>>('initialize', hello)).value
  } catch (error) {
    const next = revisionAfter(revision, error)
    if (!next) throw error
    const accepted = await offer(session, us, next).catch((later: unknown) => {
      // A server that exits after its refusal has still named the cause.
      throw session.ended || later instanceof RpcError ? error : later
    })
    const hint = 'answer with a revision that you support, and leave the choice to the client'
    session.report(fault('error', 'refused-revision', `revision ${revision} got an error`, hint, 'initialize'))
    return accepted
  }
}

/** A date between two revisions, such as that of a draft, stands for the one before it. A later one may be anything. */
function spokenRevision(answered: unknown): string | undefined {
  if (typeof answered !== 'string' || !/^\d{4}-\d\d-\d\d$/.test(answered) || answered > SESSION_REVISIONS[0])
    return undefined
  return SESSION_REVISIONS.find((revision) => revision <= answered)
}

/** Opens a session of revision 2025-11-25 or older. */
export async function initialize<Caller>(session: Session<Caller>, us: ClientIdentity): Promise<Client<Caller>> {
  const value = await offer(session, us, SESSION_REVISIONS[0])
  const answered = value.protocolVersion
  const revision = spokenRevision(answered)
  if (!revision) {
    const named = typeof answered === 'string' ? `"${answered.slice(0, 40)}"` : 'no revision'
    throw new McpmoorError(
      'connection-failed',
      `the server answered with ${named}, and that is no MCP revision we speak`,
    )
  }
  if (revision !== answered) {
    const message = `${scalarText(answered)} is no published revision`
    session.report(fault('error', 'unknown-revision', message, `answer with "${revision}"`, 'initialize'))
  }
  session.transport.negotiated?.(revision)
  await session.notify('notifications/initialized')
  return {
    session,
    details: detailsOf(session, revision, value, value.serverInfo),
    request: session.request.bind(session),
  }
}

/** Asks for revision 2026-07-28. It gives `undefined` for an answer that is not clearly that, and throws for an error. */
export async function discover<Caller>(
  session: Session<Caller>,
  us: ClientIdentity,
  wallMs: number,
): Promise<Client<Caller> | undefined> {
  const { roots, tasks: _tasks, ...others } = us.capabilities
  const usual = { ...others, ...(roots && { roots: {} }) }
  // What is not about a request's audience holds for every request, such as how we sign in.
  const { elicitation: _elicitation, sampling: _sampling, extensions: all, ...lasting } = usual
  const { [EXTENSIONS.apps]: _apps, ...extensions } = all ?? {}
  const hasExtensions = Object.keys(extensions).length > 0
  const envelope = (own: ClientCapabilities | undefined) => ({
    [META.revision]: MODERN_REVISION,
    [META.clientInfo]: us.info,
    [META.clientCapabilities]: own
      ? { ...lasting, ...own, ...(hasExtensions && { extensions: { ...extensions, ...own.extensions } }) }
      : usual,
  })
  const send: Client<Caller>['request'] = (method, params, options) =>
    session.request(
      method,
      { ...params, _meta: { ...params._meta, ...envelope(options?.capabilities) } },
      { ...options, headers: { ...options?.headers, ...requestHeaders(method, params) } },
    )

  session.cancelByHangingUp = true
  let found: Record<string, unknown> | undefined
  try {
    const { value } = await send<Record<string, unknown>>('server/discover', {}, { wallMs })
    if (Array.isArray(value.supportedVersions) && value.supportedVersions.includes(MODERN_REVISION)) found = value
  } finally {
    session.cancelByHangingUp = found !== undefined
  }
  if (!found) return undefined
  const details = detailsOf(session, MODERN_REVISION, found, isObject(found._meta) && found._meta[META.serverInfo])
  return { session, details, request: (method, params, options) => inRounds(session, send, method, params, options) }
}

/** Repeats a request with the input that the server asks for, until its result is complete or a task. */
async function inRounds<T, Caller>(
  session: Session<Caller>,
  send: Client<Caller>['request'],
  method: string,
  params: Params,
  options: SessionRequestOptions<Caller> = {},
): Promise<RawJson<T>> {
  const { clock, handlers } = session
  const started = clock.now()
  let result = await send<{ resultType?: unknown }>(method, params, options)
  for (let round = 1; result.value.resultType === 'input_required'; round++) {
    if (round > MAX_INPUT_ROUNDS) {
      throw new McpmoorError('limit-exceeded', `the server asked for more input over ${MAX_INPUT_ROUNDS} times`)
    }
    const { signal } = options
    const callers = options.caller === undefined ? [] : [options.caller]
    const answers: [string, unknown][] = []
    for (const [key, question] of result.get('inputRequests')?.entries() ?? []) {
      const asked = scalarText(question.get('method')?.value)
      const ask = (signal: AbortSignal) => handlers.question(asked, question.get('params'), callers, true, signal)
      answers.push([key, await withAbortSignal(signal, ask)])
    }
    if (answers.length === 0) await sleep(clock, EMPTY_ROUND_MS, signal)
    const input = {
      inputResponses: answers.length > 0 ? Object.fromEntries(answers) : undefined,
      requestState: result.get('requestState'),
    }
    const wallMs = options.wallMs && started + options.wallMs - clock.now()
    if (wallMs !== undefined && wallMs <= 0) throw new McpmoorError('timeout', 'timed out while waiting for input')
    result = await send(method, { ...params, ...input }, { ...options, wallMs })
  }
  const { resultType = 'complete' } = result.value
  if (resultType !== 'complete' && resultType !== null && !(resultType === 'task' && method === 'tools/call')) {
    throw new McpmoorError('server-error', `the result has the unknown type "${scalarText(resultType).slice(0, 40)}"`)
  }
  return result as RawJson<T>
}
