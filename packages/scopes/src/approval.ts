import { sortKeys } from '@mcpmoor/raw-json'
import type { Layers } from './layers.ts'
import type { Definition, Verdict } from './plan.ts'
import type { VariableGrant, Snapshot } from './snapshot.ts'

/** What an approval is pinned to: the entry's content, however it is laid out, and the real path of its file. */
export function approvalDigest({ entry }: Pick<Definition, 'entry'>, realFile: string): string {
  // Loading the module costs milliseconds that a plan without approvals need not spend.
  const { createHash } = process.getBuiltinModule('node:crypto')
  return createHash('sha256')
    .update(JSON.stringify([realFile, entry], sortKeys))
    .digest('hex')
}

/** What a grant belongs to. An installed plugin keeps its id from version to version; any folder can claim another's. */
function grantSource({ plugin, file = '' }: Definition): string {
  return plugin && !/@(inline|skills-dir)$/.test(plugin.id) ? plugin.id : file
}

/** The grant that holds for a server as it is now. Without one, it has no variables. */
export function grantOf(server: Definition, { grants = [], realPaths = {} }: Snapshot): VariableGrant {
  const source = grantSource(server)
  const pinned = { source, name: server.name, approved: approvalDigest(server, realPaths[source] ?? source) }
  const found = grants.find(({ source, name, approved }) => {
    return source === pinned.source && name === pinned.name && approved === pinned.approved
  })
  return found ?? { ...pinned, variables: [] }
}

/** The file whose `disabledMcpjsonServers` lists a name, if there is one. */
export function rejectingFile(name: string, { settings = [], record = {} }: Snapshot): string | undefined {
  const layer = settings.find((candidate) => candidate.settings.disabledMcpjsonServers?.includes(name))
  if (layer) return layer.file ?? '--settings'
  return record.disabledMcpjsonServers?.includes(name) ? (record.file ?? '~/.claude.json') : undefined
}

/** Judges project servers. The function returns `undefined` for one that is approved. */
export function approvals(snapshot: Snapshot, layers: Layers): (definition: Definition) => Verdict | undefined {
  const { record = {}, choices = [], realPaths = {} } = snapshot
  const chosen = new Map(choices.map((choice) => [`${choice.file}\0${choice.name}`, choice]))
  const grants = [record, ...layers.granting.map(({ settings }) => settings)]
  const approvesAll = grants.findLast(
    (grant) => grant.enableAllProjectMcpServers !== undefined,
  )?.enableAllProjectMcpServers
  const approvedNames = new Set(grants.flatMap((grant) => grant.enabledMcpjsonServers ?? []))

  return (definition) => {
    const { name, file = '' } = definition
    const advice = { hint: 'approve it if you trust it', remedy: { action: 'approve', server: name } } as const
    const rejectedIn = rejectingFile(name, snapshot)
    if (rejectedIn) {
      return {
        kind: 'rejected',
        reason: `listed in "disabledMcpjsonServers" in ${rejectedIn}`,
        hint: 'take it off that list',
      }
    }
    const choice = chosen.get(`${file}\0${name}`)
    if (choice && choice.approved === undefined) return { kind: 'rejected', reason: 'you rejected it', ...advice }
    if (approvesAll || approvedNames.has(name)) return undefined
    if (!choice) return { kind: 'pending', reason: "it comes from the project's files and is not approved", ...advice }
    if (choice.approved !== approvalDigest(definition, realPaths[file] ?? file))
      return { kind: 'pending', reason: 'its entry has changed since you approved it', ...advice }
    // The lock file comes with the repository, and decides which code the entry runs.
    if ((choice.pins ?? ['']).includes(definition.lock?.pin ?? '')) return undefined
    return { kind: 'pending', reason: 'its locked package has changed since you approved it', ...advice }
  }
}
