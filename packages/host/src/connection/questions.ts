import { type ElicitParams, RPC, RpcError } from '@mcpmoor/protocol'
import { isObject, type RawJson } from '@mcpmoor/raw-json'
import type { Plan } from '@mcpmoor/scopes'
import type { Audience } from '../api.ts'
import { elicit } from './elicitation.ts'

export interface Question {
  server: string
  method: string
  params: RawJson | undefined
  signal: AbortSignal
}

/** Answers a request that a server made of a person, a model or a client's task. */
export async function answer(question: Question, audience: Audience | undefined, plan: Plan): Promise<unknown> {
  const { server, method, params, signal } = question
  if (params && isObject(params.value)) {
    if (method === 'elicitation/create') return elicit(server, params as RawJson<ElicitParams>, audience, plan, signal)
    if (method === 'sampling/createMessage' && audience?.sample) return audience.sample({ server, params }, signal)
    if (method.startsWith('tasks/') && audience?.task) return audience.task({ server, method, params }, signal)
  }
  throw new RpcError(RPC.methodNotFound, `this client does not answer ${method.slice(0, 100)}`)
}
