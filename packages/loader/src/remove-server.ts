import { type Entry, parseEntry } from '@mcpmoor/config'
import { definitionIn, valueAt } from '@mcpmoor/config/internal'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Snapshot } from '@mcpmoor/scopes'
import { editJson } from '@mcpmoor/store'
import { choicesFile } from './choices-file.ts'
import { checkScope, isWritable, startEditing, unknownServer, type WritableScope } from './editing.ts'
import type { PlanOptions } from './options.ts'
import { projectFiles } from './server-files.ts'
import { recordKeys } from './user-file.ts'

export interface Removed {
  name: string
  scope: WritableScope
  file: string
  /** What was removed, if it was a valid entry. */
  entry?: Entry
}

type Place = Pick<Removed, 'scope' | 'file'>

function pathsIn(value: unknown, scope: WritableScope, root: string, name: string): string[][] {
  const above = scope === 'local' ? recordKeys(value, root).map((key) => ['projects', key]) : [[]]
  return above
    .map((path) => [...path, 'mcpServers', name])
    .filter((path) => definitionIn(valueAt(value, path)) !== undefined)
}

/** The nearest file of each scope that holds the name. The files are asked, since a plan leaves out a bad entry. */
async function placesOf(name: string, scopes: WritableScope[], snapshot: Snapshot, userFile: string): Promise<Place[]> {
  const places: Place[] = []
  const mentioning = [
    ...snapshot.definitions.filter((other) => other.name === name),
    ...(snapshot.diagnostics ?? []).filter(({ server }) => server === name),
  ]
  for (const scope of scopes) {
    for (const file of scope === 'project' ? projectFiles(snapshot.folders) : [userFile]) {
      if (places.at(-1)?.scope === scope || !mentioning.some((mention) => mention.file === file)) continue
      const look = (value: unknown) => {
        if (pathsIn(value, scope, snapshot.folders.root, name).length > 0) places.push({ scope, file })
        return []
      }
      await editJson(file, look, { dryRun: true })
    }
  }
  return places
}

function notRemovable(name: string, scope: WritableScope | undefined, snapshot: Snapshot): McpmoorError {
  const other = snapshot.definitions.find((definition) => definition.name === name)
  if (!other) return unknownServer(name, snapshot.definitions, snapshot)
  if (scope && isWritable(other.scope)) {
    return new McpmoorError('unknown-server', `there is no server named "${name}" in the ${scope} scope`, {
      hint: `it is in the ${other.scope} scope`,
      remedy: { action: 'remove', server: name, scopes: [other.scope] },
    })
  }
  return new McpmoorError('usage', `"${name}" is in the ${other.scope} scope, which cannot be edited`, {
    hint: 'switch it off for this project instead',
    remedy: { action: 'disable', server: name },
    server: name,
  })
}

/** Removes a server, valid or not, from the one scope that holds it or from the scope given. */
export async function removeServer(
  options: PlanOptions,
  request: { name: string; scope?: WritableScope },
): Promise<Removed> {
  const { name } = request
  const scopes: WritableScope[] = request.scope ? [checkScope(request.scope)] : ['local', 'project', 'user']
  const { snapshot, userFile, waitMs } = await startEditing(options)
  const places = await placesOf(name, scopes, snapshot, userFile)
  const [place] = places
  if (!place) throw notRemovable(name, request.scope, snapshot)
  if (places.length > 1) {
    const where = places.map(({ scope, file }) => `${scope} (${file})`).join(', ')
    throw new McpmoorError('usage', `"${name}" is in several scopes: ${where}`, {
      hint: 'name the scope to remove it from',
      remedy: { action: 'remove', server: name, scopes: places.map(({ scope }) => scope) },
      server: name,
    })
  }

  let entry: Entry | undefined
  const changes = (value: Record<string, unknown>) => {
    const paths = pathsIn(value, place.scope, snapshot.folders.root, name)
    if (!paths[0]) throw unknownServer(name, [], snapshot)
    entry = parseEntry(definitionIn(valueAt(value, paths[0]))).entry
    return paths.map((path) => ({ path, value: undefined }))
  }
  await editJson(place.file, changes, { waitMs })
  const isOwn = (choice: { file: string; name: string }) => choice.file === place.file && choice.name === name
  if (place.scope === 'project' && snapshot.choices?.some(isOwn)) {
    await choicesFile(snapshot.folders.state).update((state) => ({
      ...state,
      servers: state.servers.filter((choice) => !isOwn(choice)),
      grants: state.grants?.filter((grant) => !isOwn({ file: grant.source, name: grant.name })),
    }))
  }
  return { name, ...place, entry }
}
