import type { Audience } from '@mcpmoor/host'
import { type ClientCapabilities, type ElicitResult, LOG_LEVELS, RPC, RpcError } from '@mcpmoor/protocol'
import { type RawJson, scalarText } from '@mcpmoor/raw-json'
import { truncate } from '@mcpmoor/tool-schema'
import type { Account } from './account.ts'

const SHOWN_ARGUMENTS = 4000

/** The way to a client. */
export interface Line {
  capabilities: ClientCapabilities
  /** Whether the client speaks revision 2026-07-28. */
  readonly modern?: boolean
  /** The lowest level of log message that it wants; none are sent without one. */
  readonly wantedLevel: string | undefined
  ask<T>(method: string, params: unknown, signal: AbortSignal): Promise<RawJson<T>>
  tell(method: string, params?: unknown): void
}

/** A client as the audience of servers. It has only the abilities that the client declared. */
export function audienceOf(line: Line, account: Account): Audience {
  const { elicitation, sampling, tasks } = line.capabilities
  // An empty object is how revision 2025-06-18 says "forms".
  const modes = { form: elicitation && (elicitation.form ?? !elicitation.url), url: elicitation?.url }
  const audience: Audience = {
    log({ params }) {
      const rank = (level: unknown) => LOG_LEVELS.indexOf(scalarText(level))
      if (line.wantedLevel && rank(params.value.level) >= rank(line.wantedLevel))
        line.tell('notifications/message', params)
    },
  }
  if (sampling)
    audience.sample = ({ server, params }, signal) =>
      line.ask('sampling/createMessage', account.tasks.relabel(server, params), signal)
  if (tasks) audience.task = ({ method, params }, signal) => line.ask(method, params, signal)
  if (elicitation) {
    audience.elicit = async ({ server, params }, signal) => {
      const mode = params.value.mode === 'url' ? 'url' : 'form'
      if (!modes[mode]) throw new RpcError(RPC.invalidParams, `this client does not take elicitation by ${mode}`)
      if (typeof params.value.elicitationId === 'string') account.elicitations.set(params.value.elicitationId, server)
      // Revision 2026-07-28 has no such id, and an older client refuses a URL without one.
      else if (mode === 'url' && !line.modern) params = params.with({ elicitationId: crypto.randomUUID() })
      return line.ask('elicitation/create', account.tasks.relabel(server, params), signal)
    }
  }
  if (modes.form) {
    audience.confirm = async ({ server, tool, arguments: args, reason }, signal) => {
      const message = `Run the tool "${tool}" of "${server}"? You are asked because ${reason}.\nArguments: ${truncate(args.text, SHOWN_ARGUMENTS)}`
      const params = { message, requestedSchema: { type: 'object', properties: {} } }
      return line.ask<ElicitResult>('elicitation/create', params, signal).then(
        ({ value }) => value.action === 'accept',
        () => false,
      )
    }
  }
  return audience
}
