import { type Advice, didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import type { Definition, Snapshot } from '@mcpmoor/scopes'
import type { PlanOptions } from './options.ts'
import { Reading } from './reading.ts'
import { findPlaces, takeSnapshot } from './snapshot.ts'

/** The scopes that a person writes to. */
export type WritableScope = 'local' | 'project' | 'user'

export const isWritable = (scope: string): scope is WritableScope => ['local', 'project', 'user'].includes(scope)

export function checkScope(scope: string): WritableScope {
  if (isWritable(scope)) return scope
  throw new McpmoorError('usage', `${JSON.stringify(scope)} is no scope to write to`, {
    hint: 'use local, project or user',
  })
}

/** What an edit needs to know before it takes a lock. It sees every file, whatever this run was told to leave out. */
export async function startEditing(options: PlanOptions) {
  const snapshot = await takeSnapshot({ ...options, strictMcpConfig: false, settingSources: undefined }, new Reading())
  const waitMs = Number(options.env.CLAUDE_CODE_CONFIG_LOCK_WAIT_MS) || undefined
  return { snapshot, userFile: findPlaces(options).locations.userFile, waitMs }
}

const MAX_NAMES_IN_HINT = 10

/** The error for a name that is not that of one of `servers`. It may stand in a file that cannot be read. */
export function unknownServer(
  name: string,
  servers: Definition[],
  { unreadable = [] }: Snapshot,
  what = 'server',
): McpmoorError {
  const known = [...new Set(servers.map((server) => server.name))]
  const listed = known.length > 0 && known.length <= MAX_NAMES_IN_HINT ? `there are: ${known.join(', ')}` : undefined
  const hint = unreadable[0] ? `${unreadable[0]} cannot be read; mend it first` : (didYouMean(name, known) ?? listed)
  const advice: Advice = hint
    ? { hint }
    : { hint: 'look at which servers there are', remedy: { action: 'list-servers' } }
  return new McpmoorError('unknown-server', `there is no ${what} named ${JSON.stringify(name)}`, advice)
}
