/** Model APIs take 64 characters, and a client puts its own prefix before ours. */
const MAX_SHORT_NAME_LENGTH = 50

/** How much of a server's name a shortened name keeps, when the tool's name could use all the room. */
const MIN_SERVER_LENGTH = 12

export interface ToolId {
  server: string
  tool: string
}

export interface ToolNames {
  /** `<server>__<tool>`, in at most 50 characters. */
  short: string
  /** `mcp__<server>__<tool>`, at full length. */
  qualified: string
}

export interface NamingOptions {
  /** Every configured server. With it, no name depends on which of them have connected. */
  servers?: Iterable<string>
  /**
   * Pass the same map, empty at first, each time that the tools change. A tool then keeps its names, and those of a
   * tool that is gone are given to no other.
   */
  history?: Map<string, ToolNames>
}

const legal = (name: string) => name.replace(/[^\w-]/g, '_')
const keyOf = ({ server, tool }: ToolId) => JSON.stringify([server, tool])

/** The name that permission rules use. Two tools may share it; `nameTools` tells them apart. */
export function qualifiedName(server: string, tool: string): string {
  return `mcp__${legal(server)}__${legal(tool)}`
}

/**
 * The names of each tool, in the order given. No name, short or qualified, means two tools. Where names would clash,
 * the one that needed no change keeps the plain name and the others end in a fingerprint of their real name.
 */
export function nameTools(tools: readonly ToolId[], options: NamingOptions = {}): ToolNames[] {
  const { servers = [], history = new Map<string, ToolNames>() } = options
  const prefixes = serverPrefixes(new Set([...servers, ...tools.map(({ server }) => server)]))
  const allPrefixes = new Set(prefixes.values())

  const fresh = new Map(tools.map((id) => [keyOf(id), id] as const).filter(([key]) => !history.has(key)))
  const claims = [...fresh].map(([key, { server, tool }]) => {
    const prefix = prefixes.get(server) ?? ''
    return { key, prefix, tool: legal(tool), plain: `${prefix}__${legal(tool)}`, exact: legal(tool) === tool }
  })
  const claimants = tally(claims.map(({ prefix, tool }) => `${prefix}/${tool}`))
  claims.sort((a, b) => Number(b.exact) - Number(a.exact) || (a.key < b.key ? -1 : 1))

  for (const { key, prefix, tool, plain, exact } of claims) {
    const contested =
      (!exact && claimants.get(`${prefix}/${tool}`) !== 1) || readsAsAnothers(plain, prefix, allPrefixes)
    const names = { short: '', qualified: '' }
    // The history holds the names under each name too, so what is taken is known without reading all of it.
    const claim = (preferred: string | undefined, marked: (mark: string) => string) => {
      let name = preferred ?? marked(fingerprint(key))
      for (let attempt = 0; history.has(name); attempt++) name = marked(fingerprint(attempt ? key + attempt : key))
      history.set(name, names)
      return name
    }
    names.qualified = claim(contested ? undefined : `mcp__${plain}`, (mark) => `mcp__${plain}_${mark}`)
    // The tool `a__b` of a server called `mcp` would read as the qualified name of another server's tool.
    const fits = !contested && plain.length <= MAX_SHORT_NAME_LENGTH && !/^mcp__.*__/.test(plain)
    names.short = claim(fits ? plain : undefined, (mark) => shorten(prefix, tool, mark))
    history.set(key, names)
  }
  return tools.map((id) => history.get(keyOf(id)) as ToolNames)
}

function tally(names: string[]): Map<string, number> {
  const counts = new Map<string, number>()
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1)
  return counts
}

function serverPrefixes(servers: Set<string>): Map<string, string> {
  const counts = tally([...servers].map(legal))
  return new Map(
    [...servers].map((server) => {
      const name = legal(server)
      return [server, name === server || counts.get(name) === 1 ? name : `${name}_${fingerprint(server)}`]
    }),
  )
}

/** Whether the name could be that of a server with a longer name: `a__b__c` belongs to `a__b` rather than to `a`. */
function readsAsAnothers(name: string, prefix: string, prefixes: Set<string>): boolean {
  for (let at = name.indexOf('__', prefix.length + 1); at >= 0; at = name.indexOf('__', at + 1)) {
    if (prefixes.has(name.slice(0, at))) return true
  }
  return false
}

/** The tool's name says more to a model than the server's, so the server's is cut first. */
function shorten(prefix: string, tool: string, mark: string): string {
  const room = MAX_SHORT_NAME_LENGTH - '___'.length - mark.length
  const server = prefix.slice(0, Math.max(MIN_SERVER_LENGTH, room - tool.length))
  return `${server}__${tool.slice(0, room - server.length)}_${mark}`
}

/** Six letters and digits that tell `text` from similar names. FNV-1a: loading `node:crypto` would cost start-up time. */
export function fingerprint(text: string): string {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return (hash >>> 1).toString(36).padStart(6, '0')
}
