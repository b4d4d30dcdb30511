// Asking a user to connect their own account at a server, by URL elicitation.
import { McpmoorError } from '@mcpmoor/diagnostics'
import { type ElicitResult, RPC, RpcError } from '@mcpmoor/protocol'
import { withAbortSignal, within } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import type { ClientSession } from '../session/client-session.ts'
import type { InboundRequest } from '../session/inbound-request.ts'
import type { SignInLink } from '../session/sign-ins.ts'

/** A client comes back as soon as its person agrees to open the page. Many give up on a request after a minute. */
const SIGN_IN_WAIT_MS = 45_000

/** The id of each session's open question, by server. */
const open = new WeakMap<ClientSession, Map<string, string>>()

function elicitationIdFor(session: ClientSession, server: string): string {
  const ids = open.get(session) ?? new Map<string, string>()
  const known = ids.get(server)
  if (known) return known
  const elicitationId = crypto.randomUUID()
  open.set(session, ids.set(server, elicitationId))
  void session.tenant.signIns.connected(server).then((isConnected) => {
    ids.delete(server)
    if (isConnected) session.tell('notifications/elicitation/complete', { elicitationId })
  })
  return elicitationId
}

/**
 * Resolves when the request is to be made again. Up to revision 2025-11-25 that is the client's job, so it throws the
 * error which tells the client so.
 */
export async function askToConnect(request: InboundRequest, { server, url }: SignInLink): Promise<void> {
  const { session, signal } = request
  const { signIns, host } = session.tenant
  const question = { mode: 'url', url, message: `Connect your account at "${server}" to use it.` }
  if (!request.modern) {
    const elicitations = [{ ...question, elicitationId: elicitationIdFor(session, server) }]
    const message = `"${server}" is not connected; ask the user to open ${url}`
    throw new RpcError(RPC.urlElicitationRequired, message, { data: RawJson.from({ elicitations }) })
  }
  signIns.noteAsked(request)
  const isUp = () => host.status(server).state.status === 'connected'
  const answer = await withAbortSignal(signal, (stop) =>
    request.ask<ElicitResult>('elicitation/create', question, stop),
  )
  if (answer.get('action')?.value !== 'accept') {
    throw new McpmoorError('denied', `"${server}" is not connected, and the user did not agree to connect it`, {
      hint: `they can do so later at ${url}`,
    })
  }
  // The person may have finished before they answered.
  if (!isUp()) await host.connect(server, { signal })
  if (!isUp()) await within(signIns.connected(server), host.clock, SIGN_IN_WAIT_MS, signal)
}
