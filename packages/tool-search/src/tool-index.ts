import { append, Corpus, keep } from './corpus.ts'
import { conceptsOf, MAX_QUERY_LENGTH } from './query.ts'
import { ranker } from './rank.ts'
import { byName, type SearchableTool } from './tool-fields.ts'

export interface ToolIndex<T> {
  /**
   * The best tools for `query`, best first. A tool's exact name finds it first. `select:a,b` gives the tools named,
   * all of them whatever the `limit`, and searches only for the names that match none. Tools that `filter` refuses
   * are left out before the limit is applied.
   */
  search(query: string, limit: number, filter?: (tool: T) => boolean): T[]
  /** Makes these the tools of the index. Only objects that it does not hold yet are read. */
  update(tools: readonly T[]): void
}

const SELECT = /^\s*select:/i

const namesOf = ({ name, qualified, server, tool }: SearchableTool) => [name, qualified, `${server}/${tool}`, tool]
const keysOf = (tool: SearchableTool) => new Set(namesOf(tool).map((name) => name.toLowerCase()))

/** An index of `tools`, which gives back the same objects. It is built by the first search that needs it. */
export function createIndex<T extends SearchableTool>(tools: readonly T[]): ToolIndex<T> {
  const held = new Set<T>()
  const byKey = new Map<string, T[]>()
  let corpus: Corpus<T> | undefined
  let rank: ReturnType<typeof ranker<T>> | undefined

  function update(now: readonly T[]): void {
    const current = new Set(now)
    const added = [...current].filter((tool) => !held.has(tool))
    const removed = [...held].filter((tool) => !current.has(tool))
    if (added.length + removed.length === 0) return
    for (const tool of removed) held.delete(tool)
    for (const key of new Set(removed.flatMap((tool) => [...keysOf(tool)]))) keep(byKey, key, (tool) => held.has(tool))
    for (const tool of added) {
      held.add(tool)
      for (const key of keysOf(tool)) append(byKey, key, tool)
    }
    // Taking a tool out costs as much as reading it.
    if (removed.length > held.size) corpus = undefined
    corpus?.change(added, removed)
    rank = undefined
  }

  /** The tools with exactly this name, in any form; failing that, in any case. */
  function named(written: string, filter: (tool: T) => boolean = () => true): T[] {
    const bare = written.trim().replace(/^(["'`])(.*)\1$/, '$2')
    const matching = (name: string, same = (other: string) => other === name) => {
      const candidates = (byKey.get(name.toLowerCase()) ?? []).filter(filter).sort(byName)
      // Listed names come first: one of them may also be the bare name of another server's tool.
      const listed = candidates.filter((tool) => namesOf(tool).slice(0, 2).some(same))
      return listed.concat(candidates.filter((tool) => namesOf(tool).some(same)))
    }
    const anyCase = (other: string) => other.toLowerCase() === bare.toLowerCase()
    return [...new Set([matching(written), matching(bare), matching(bare, anyCase)].find(({ length }) => length))]
  }

  function fill(first: T[], query: string, limit: number, filter?: (tool: T) => boolean): T[] {
    if (first.length >= limit || !query.trim()) return first
    if (!corpus) (corpus = new Corpus()).change(held, [])
    const found = (rank ??= ranker(corpus))(conceptsOf(query.slice(0, MAX_QUERY_LENGTH), corpus), limit, filter)
    return [...new Set([...first, ...found])].slice(0, limit)
  }

  update(tools)
  return {
    update,
    search(query, limit, filter) {
      if (!(limit >= 1)) return []
      const exact = named(query, filter)
      if (exact.length > 0 || !SELECT.test(query)) return fill(exact.slice(0, limit), query, limit, filter)
      const names = [...new Set(query.replace(SELECT, '').split(','))]
      const found = names.map((name) => named(name, filter))
      const unknown = names.filter((_, at) => found[at]?.length === 0)
      return fill([...new Set(found.flat())], unknown.join(' '), limit, filter)
    },
  }
}
