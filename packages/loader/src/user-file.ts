import { type NamedEntry, parseServers } from '@mcpmoor/config'
import { fileNotes, readStandIn, tableAt, valueAt } from '@mcpmoor/config/internal'
import type { ProjectRecord } from '@mcpmoor/scopes'
import { canonicalFolder, projectKeys } from '@mcpmoor/store/internal'
import { fromJson, type Reading } from './reading.ts'

/** The little that concerns us in `~/.claude.json`, which can be tens of megabytes. */
export interface UserFile {
  user: NamedEntry[]
  local: NamedEntry[]
  record: ProjectRecord
  /** The folders that Claude Code was told to trust, as `canonicalFolder` spells them. */
  trusted: string[]
}

/** The keys under `projects` that mean `root`, the one to write to first. */
export function recordKeys(value: unknown, root: string): [string, ...string[]] {
  return projectKeys(Object.keys(tableAt(value, ['projects'])), root)
}

/** The strings of a list in the project's record. A lone string counts as a list of one. */
export function recordList(value: unknown, key: string, list: string): string[] {
  return [valueAt(value, ['projects', key, list])].flat().filter((item) => typeof item === 'string')
}

export function readUserFile(reading: Reading, file: string, root: string): UserFile {
  const parse = fromJson<UserFile>((document) => {
    const { value } = document
    const keys = recordKeys(value, root)
    const list = (name: string) => keys.flatMap((key) => recordList(value, key, name))
    const isSet = (key: string, flag: string) => valueAt(value, ['projects', key, flag]) === true
    const user = parseServers(document, ['mcpServers'])
    const locals = keys.map((key) => parseServers(document, ['projects', key, 'mcpServers']))
    const tables = keys.map((key) => tableAt(value, ['projects', key, 'mcpServers']))
    const trusted = Object.keys(tableAt(value, ['projects'])).filter((key) => isSet(key, 'hasTrustDialogAccepted'))
    return {
      value: {
        user: user.servers,
        local: locals.flatMap(({ servers }) => servers),
        record: {
          file,
          enableAllProjectMcpServers: keys.some((key) => isSet(key, 'enableAllProjectMcpServers')) || undefined,
          enabledMcpjsonServers: list('enabledMcpjsonServers'),
          disabledMcpjsonServers: list('disabledMcpjsonServers'),
          disabledMcpServers: list('disabledMcpServers'),
          enabledMcpServers: list('enabledMcpServers'),
          standIns: tables.flatMap((table) => Object.keys(table).filter((name) => readStandIn(table[name]))),
        },
        trusted: trusted.map((key) => canonicalFolder(key)),
      },
      diagnostics: [
        ...fileNotes(document, { holdsServers: false }),
        ...[user, ...locals].flatMap((parsed) => parsed.diagnostics),
      ],
    }
  })
  const read = reading.read(file, { kind: `user file for ${root}`, parse, blocks: 'configured' })
  return read ?? { user: [], local: [], record: { file }, trusted: [] }
}
