import type { Entry } from '@mcpmoor/config'
import { type ClientServer, readClientServers } from './formats/read-servers.ts'
import { isHostCredential } from '@mcpmoor/env'
import type { Snapshot } from '@mcpmoor/scopes'
import type { WritableScope } from '@mcpmoor/loader'
import type { Source } from './sources.ts'

function withheldNotes(entry: Entry | undefined): string[] {
  if (!entry || entry.type === 'stdio') return []
  const names = JSON.stringify([entry.url, entry.headers]).match(/(?<=\$\{)\w+/g) ?? []
  return [...new Set(names)]
    .filter((name) => isHostCredential(name))
    .map((name) => `${name} is never sent to a remote server, and reads as empty; use a variable of another name`)
}

/** The servers of a source, with paths that mean in `scope` what they meant there. */
export function serversOf(source: Source, scope: WritableScope, { folders, env }: Pick<Snapshot, 'folders' | 'env'>) {
  const { folder, text = '' } = source
  // A shared file's servers run beside it, so it need not hold this machine's paths.
  const workspace = scope === 'project' && folder === folders.top ? undefined : folder
  const isSet = (name: string) => env[name] !== undefined
  const read = readClientServers(text, { ...source, workspace, isSet, windows: process.platform === 'win32' })
  // Relative paths must go on meaning the repository, wherever the server is started from.
  const cwd = workspace !== undefined && (scope === 'user' || workspace !== folders.top) ? workspace : undefined
  const anchor = (given?: string) =>
    given === undefined ? cwd : /^([\\/$]|\w:)/.test(given) ? given : `${cwd}/${given}`
  const anchored = (server: ClientServer): ClientServer => {
    const { entry } = server
    if (!cwd || entry?.type !== 'stdio') return server
    const envFile = entry.envFile && { envFile: anchor(entry.envFile) }
    return { ...server, faults: undefined, entry: { ...entry, cwd: anchor(entry.cwd), ...envFile } }
  }
  for (const { entry, notes } of read.servers) notes.push(...withheldNotes(entry))
  return { servers: read.servers.map(anchored), problem: source.problem ?? read.problem }
}
