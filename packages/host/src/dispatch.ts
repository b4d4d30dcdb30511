import type { Params } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import type { RequestOptions } from './api.ts'
import type { ToolRow } from './connection/tool-table.ts'
import type { Operation } from './operation.ts'
import type { ServerPool } from './pool.ts'

/** An operation inside the host. Its `params` are kept as members, which saves writing them out and reading them again. */
export interface HostOperation extends Omit<Operation, 'params'> {
  params: Params
  /** Why it cannot be carried out. */
  refusal?: Error
  /** For a call: its tool, once the rules have let it through. */
  tool?: ToolRow
}

/** What the steps have to know about an operation, through all of its attempts. */
export interface Dispatch {
  readonly pool: ServerPool
  readonly options: RequestOptions
  /** Carries the operation out, at the end of the chain. */
  readonly perform: Next
  /** Its place among the changes of schemas. */
  readonly began: number
  /** The call that a person said yes to. */
  confirmed?: string
  /** Set when an attempt failed that the server certainly did not run. */
  unsent?: boolean
  resent?: boolean
}

export type Next = (operation: HostOperation, dispatch: Dispatch) => Promise<RawJson>

/** The member of `params` that holds an operation's name, by the first part of its method. */
const NAMED_BY: Record<string, string | undefined> = {
  tools: 'name',
  prompts: 'name',
  resources: 'uri',
  tasks: 'taskId',
  skills: 'uri',
  events: 'name',
}

export const nameKey = (method: string): string | undefined => NAMED_BY[method.slice(0, method.indexOf('/'))]

/** The members of `params` as they were written. `_meta` is taken apart too, since the protocol adds to it. */
export function membersOf(params: RawJson): Params {
  const meta = params.get('_meta')
  return { ...Object.fromEntries(params.entries()), _meta: meta && Object.fromEntries(meta.entries()) }
}
