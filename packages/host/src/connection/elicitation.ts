import { type ElicitParams, type ElicitResult, RPC, RpcError } from '@mcpmoor/protocol'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import type { Plan } from '@mcpmoor/scopes'
import type { Audience } from '../api.ts'

/** About what a system's URL handler takes as an argument. */
const MAX_URL_LENGTH = 8000

function checkUrl(url: unknown): void {
  if (typeof url !== 'string' || !/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new RpcError(RPC.invalidParams, 'the URL to open must be http or https')
  }
  if (url.length > MAX_URL_LENGTH) {
    throw new RpcError(RPC.invalidParams, `the URL to open is longer than ${MAX_URL_LENGTH} characters`)
  }
}

function withDefaults(params: ElicitParams, answer: ElicitResult): ElicitResult {
  if (answer.action !== 'accept' || params.mode === 'url' || !isObject(params.requestedSchema)) return answer
  const fields = Object.entries(params.requestedSchema.properties ?? {}).filter(([, field]) => isObject(field))
  const defaults = Object.fromEntries(fields.map(([name, field]) => [name, field.default]))
  return { ...answer, content: { ...defaults, ...answer.content } }
}

/** Puts a server's question to a hook, else to a person. An answer that a client wrote as JSON passes unchanged. */
export async function elicit(
  server: string,
  params: RawJson<ElicitParams>,
  audience: Audience | undefined,
  plan: Plan,
  signal: AbortSignal,
): Promise<ElicitResult | RawJson<ElicitResult>> {
  if (params.value.mode === 'url') checkUrl(params.value.url)
  // The built-in tools ask only for the yes of an ask rule, which no hook may give.
  if (plan.elicitationHooks.length > 0 && server !== 'workspace') {
    const { askHooks } = await import('./elicitation-hook.ts')
    const answer = await askHooks(server, params, plan, signal)
    if (answer) return answer
  }
  if (!audience?.elicit) throw new RpcError(RPC.methodNotFound, 'there is nobody here to answer an elicitation')
  const answer = await audience.elicit({ server, params }, signal)
  return answer instanceof RawJson ? answer : withDefaults(params.value, answer)
}
