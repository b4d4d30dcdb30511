import { McpmoorError } from '@mcpmoor/diagnostics'
import { estimateTokens } from '@mcpmoor/output-limits'
import type { ListName, ServerDetails } from '@mcpmoor/protocol'
import { fault, LISTS } from '@mcpmoor/protocol/internal'
import { DEFAULT_MAX_DESCRIPTION_LENGTH } from '@mcpmoor/tool-schema'
import type { Host, WaitOptions } from '../api.ts'
import { definitionFaults, type Finding } from './definition-faults.ts'
import { type ToolCosts, toolCosts } from './tool-costs.ts'

const SLOW_START_MS = 2000
const [MANY_TOKENS, MANY_TOKENS_FOR_ONE] = [10_000, 2000]

export interface ServerCheck {
  /** Absent if the server did not connect. */
  details?: ServerDetails
  /** From the start until the tools were listed. */
  startMs: number
  counts: Record<ListName, number>
  costs: ToolCosts
  /** Errors come first. */
  findings: Finding[]
}

/**
 * Connects to a server, reads its lists, and says what will go wrong for its users. It calls no tool. It throws only if
 * the server may not start, or needs a sign-in.
 */
export async function checkServer(host: Host, server: string, { signal }: WaitOptions = {}): Promise<ServerCheck> {
  const met = new Map<string, Finding>()
  const note = (found: Finding) => met.set(`${found.field} ${found.message}`, found)
  const stopListening = host.on((event) => event.type === 'fault' && event.server === server && note(event.fault))
  const began = host.clock.now()
  try {
    const { state } = await host.reconnect(server, { signal })
    const startMs = Math.round(host.clock.now() - began)
    if (state.status === 'failed') note(failure('connection-failed', state.error))
    else {
      // For a server that may not start, this throws the reason.
      await host.tools(server, { signal, age: 'held' })
      for (const list of ['prompts', 'resources', 'resourceTemplates'] as const) {
        await host[list](server, { signal, age: 'held' }).catch((error: unknown) => {
          if (!(error instanceof McpmoorError) || signal?.aborted) throw error
          note({ ...failure('list-failed', error), field: LISTS[list].method })
        })
      }
    }
    const now = host.status(server).state
    if (state.status === 'connected' && now.status === 'failed') note(failure('connection-failed', now.error))

    const details = state.status === 'connected' ? state.details : undefined
    const lists = details ? host.rawLists(server) : {}
    const costs = toolCosts(host, server, lists.tools ?? [])
    const count = (list: ListName) => [list, lists[list]?.length ?? 0]
    const counts = Object.fromEntries((Object.keys(LISTS) as ListName[]).map(count)) as ServerCheck['counts']
    const findings = [
      ...met.values(),
      ...(details
        ? [...definitionFaults(lists, details.revision), ...burdens({ details, startMs, counts, costs })]
        : []),
    ].sort((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
    return { details, startMs, counts, costs, findings }
  } finally {
    stopListening()
  }
}

const failure = (code: string, { message, hint, remedy }: McpmoorError): Finding => ({
  severity: 'error',
  code,
  message,
  hint,
  remedy,
})

/** What is within the protocol, and still costs every user. */
function burdens({ details, startMs, counts, costs }: Omit<ServerCheck, 'findings'>): Finding[] {
  const findings: Finding[] = []
  const warn = (code: string, message: string, hint: string, more?: Partial<Finding>) =>
    findings.push({ ...fault('warning', code, message, hint), ...more })

  if (startMs > SLOW_START_MS) {
    const message = `it took ${(startMs / 1000).toFixed(1)} s to start and list its tools`
    warn('slow-start', message, 'answer first, and load or connect when a tool needs it')
  }
  if (Object.values(counts).every((count) => count === 0))
    warn('nothing-listed', 'it lists no tool, prompt or resource', 'declare each kind that it has in "capabilities"')
  const instructions = details?.instructions ?? ''
  if (instructions.length > DEFAULT_MAX_DESCRIPTION_LENGTH) {
    const message = `they have ${instructions.length} characters (about ${estimateTokens(instructions)} tokens), and Claude Code cuts them at ${DEFAULT_MAX_DESCRIPTION_LENGTH}`
    warn('long-instructions', message, 'shorten them, and put what matters first', { field: 'instructions' })
  }
  if (costs.tokens > MANY_TOKENS) {
    const message = `in a client that lists all tools, they cost about ${costs.tokens} tokens in every request`
    warn('token-cost', message, 'offer fewer tools, or let users choose among them')
  }
  for (const { tool, tokens } of costs.largest.filter(({ tokens }) => tokens > MANY_TOKENS_FOR_ONE))
    warn('token-cost', `its definition costs about ${tokens} tokens`, 'shorten its schema and descriptions', { tool })
  return findings
}
