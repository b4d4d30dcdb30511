import { McpmoorError } from '@mcpmoor/diagnostics'
import type { ContextOptions, Host } from '@mcpmoor/host'
import { type RawJson, scalarText } from '@mcpmoor/raw-json'
import { listOfAll, serversWith } from './extension-lists.ts'
import { isQualified, nested, unqualified } from './qualified.ts'
import type { ResourceLocation } from './resources.ts'

const folderOf = (uri: string) => uri.replace(/\/SKILL\.md$/, '')

/** The folders that a URI lies in, and itself. */
function* enclosing(uri: string): Generator<string> {
  for (let end = uri.length; end > 0; end = uri.lastIndexOf('/', end - 1)) yield uri.slice(0, end)
}

/** A skill's entry, or a folder's item, with its server in each URI. */
export function nestedEntry(server: string, entry: RawJson): RawJson {
  const files = entry.get('resources')
  return entry.with({
    uri: nested(server, scalarText(entry.get('uri')?.value)),
    ...(Array.isArray(files?.value) && { resources: files.items().map((file) => nestedEntry(server, file)) }),
  })
}

/** The skills of all servers. A skill's files are read from the skill's own server, whoever else lists them. */
export class SkillIndex {
  readonly #host: Host
  readonly #warn: (message: string) => void
  /** The servers that have been seen to have a skill in each folder. */
  #folders = new Map<string, Set<string>>()

  constructor(host: Host, warn: (message: string) => void) {
    this.#host = host
    this.#warn = warn
    host.on(({ type }) => type === 'plan' && this.#folders.clear(), { calls: false })
  }

  async list(context: ContextOptions): Promise<RawJson[]> {
    const skills = await listOfAll(this.#host, 'skills', context, this.#warn)
    for (const { server, definition } of skills) this.#note(server, scalarText(definition.value.uri))
    const folders = skills.map(({ definition }) => folderOf(scalarText(definition.value.uri)))
    // A folder is shared too when another server's skill lies inside it.
    const shared = new Set(
      folders.filter((folder) => this.#owners(folder).size > 1).flatMap((folder) => [...enclosing(folder)]),
    )
    return skills.map(({ server, definition }) => {
      const uri = scalarText(definition.value.uri)
      return shared.has(folderOf(uri)) || isQualified(uri) ? nestedEntry(server, definition) : definition
    })
  }

  /** Where a file is, if it lies in a known skill of just one server. */
  placeOf(uri: string): ResourceLocation | undefined {
    if (this.#folders.size === 0 || isQualified(uri)) return undefined
    const [server, other] = this.#owners(uri)
    return server !== undefined && other === undefined ? { server, uri } : undefined
  }

  /** The server of a skill, or of a file or folder in one. A server need not list its skills, so it may be asked. */
  async locate(uri: string, context: ContextOptions): Promise<ResourceLocation> {
    const servers = await serversWith(this.#host, 'skills', context)
    const named = unqualified(uri, servers)
    if (named) return { server: named.server, uri: named.own }
    if (servers.length === 1) return { server: servers[0] as string, uri }
    if (this.#owners(uri).size === 0) await this.list(context)
    if (this.#owners(uri).size === 0 && uri.endsWith('/SKILL.md')) {
      const asking = servers.map((server) =>
        this.#host.request(server, 'skills/get', { uri }, context).then(() => this.#note(server, uri)),
      )
      await Promise.allSettled(asking)
    }
    const [server, other] = this.#owners(uri)
    if (server !== undefined && other === undefined) return { server, uri }
    const shown = uri.slice(0, 500)
    if (server === undefined) throw new McpmoorError('invalid-arguments', `no server has a skill with ${shown}`)
    throw new McpmoorError('invalid-arguments', `several servers have a skill with ${shown}`, {
      hint: `name the server, as in ${nested(server, shown)}`,
    })
  }

  #note(server: string, uri: string): void {
    const folder = folderOf(uri)
    this.#folders.set(folder, (this.#folders.get(folder) ?? new Set()).add(server))
  }

  #owners(uri: string): Set<string> {
    return new Set([...enclosing(uri)].flatMap((folder) => [...(this.#folders.get(folder) ?? [])]))
  }
}
