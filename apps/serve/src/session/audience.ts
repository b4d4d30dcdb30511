import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Audience } from '@mcpmoor/host'
import { type ClientCapabilities, type ElicitResult, RPC, RpcError } from '@mcpmoor/protocol'
import { LOG_LEVELS } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText, stringify } from '@mcpmoor/raw-json'
import type { ClientState } from './client-state.ts'

/** About how many characters of a call's arguments a question shows. Each value gets its share, or else the least. */
const SHOWN_CHARS = 4000
const LEAST_SHOWN_CHARS = 200
const MAX_SHOWN_DEPTH = 32
/** Past this, a person could not read the question, and clients cut it. */
const MAX_QUESTION_CHARS = 100_000

/** JSON in which every member and item stands. A long value is shortened alone, in its middle. */
function shortened(json: RawJson, room: number, depth = 0): string {
  const { text } = json
  if (text.length <= room) return text
  const isArray = text.trimStart().startsWith('[')
  const parts = isArray ? json.items().map((item) => ['', item] as const) : json.entries()
  if (parts.length === 0 || depth >= MAX_SHOWN_DEPTH) {
    const [start, end] = [text.slice(0, room * 0.75), text.slice(-room * 0.25)]
    return `${start} … ${text.length - start.length - end.length} more characters … ${end}`.toWellFormed()
  }
  const share = Math.max(room / parts.length, LEAST_SHOWN_CHARS)
  const shown = parts.map(([key, part]) => (isArray ? '' : `${stringify(key)}: `) + shortened(part, share, depth + 1))
  return isArray ? `[${shown.join(', ')}]` : `{${shown.join(', ')}}`
}

/** The way to a client. */
export interface ClientChannel {
  capabilities: ClientCapabilities
  /** Whether the client speaks revision 2026-07-28. */
  readonly modern?: boolean
  /** The lowest level of log message that it wants; none are sent without one. */
  readonly wantedLevel: string | undefined
  ask<T>(method: string, params: unknown, signal: AbortSignal): Promise<RawJson<T>>
  tell(method: string, params?: unknown): void
}

/** A client as the audience of servers. It has only the abilities that the client declared. */
export function audienceOf(channel: ClientChannel, state: ClientState): Audience {
  const { elicitation, sampling, tasks } = channel.capabilities
  // An empty object is how revision 2025-06-18 says "forms".
  const modes = { form: elicitation && (elicitation.form ?? !elicitation.url), url: elicitation?.url }
  const audience: Audience = {
    log({ params }) {
      const rank = (level: unknown) => LOG_LEVELS.indexOf(scalarText(level))
      if (channel.wantedLevel && rank(params.value.level) >= rank(channel.wantedLevel))
        channel.tell('notifications/message', params)
    },
  }
  if (sampling)
    audience.sample = ({ server, params }, signal) =>
      channel.ask('sampling/createMessage', state.tasks.relabel(server, params), signal)
  if (tasks) audience.task = ({ method, params }, signal) => channel.ask(method, params, signal)
  if (elicitation) {
    audience.elicit = async ({ server, params }, signal) => {
      const mode = params.value.mode === 'url' ? 'url' : 'form'
      if (!modes[mode]) {
        const data = RawJson.from({ requiredCapabilities: { elicitation: { [mode]: {} } } })
        throw new RpcError(RPC.invalidParams, `this client does not take elicitation by ${mode}`, { data })
      }
      // Revision 2026-07-28 has no such id, and an older client refuses a URL without one.
      if (channel.modern) params = params.with({ elicitationId: undefined })
      else if (typeof params.value.elicitationId === 'string')
        state.elicitations.set(params.value.elicitationId, server)
      else if (mode === 'url') params = params.with({ elicitationId: crypto.randomUUID() })
      return channel.ask('elicitation/create', state.attributed(server, state.tasks.relabel(server, params)), signal)
    }
  }
  if (modes.form) {
    audience.confirm = async ({ server, tool, arguments: args, reason }, signal) => {
      const message = `Run the tool "${tool}" of "${server}"? You are asked because ${reason}.\nArguments: ${shortened(args, SHOWN_CHARS)}`
      if (message.length > MAX_QUESTION_CHARS) {
        throw new McpmoorError(
          'denied',
          `"${tool}" of "${server}" was not run: it has too many arguments to show to a person`,
          {
            server,
            hint: 'split the call into smaller ones',
          },
        )
      }
      const params = { message, requestedSchema: { type: 'object', properties: {} } }
      return channel.ask<ElicitResult>('elicitation/create', params, signal).then(
        ({ value }) => value.action === 'accept',
        () => false,
      )
    }
  }
  return audience
}
