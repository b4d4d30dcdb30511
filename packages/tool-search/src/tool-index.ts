import { nameLookup } from './exact-names.ts'
import { buildCorpus } from './postings.ts'
import { conceptsOf, MAX_QUERY_LENGTH } from './query.ts'
import { ranker } from './rank.ts'
import type { SearchableTool } from './tool-fields.ts'

export interface ToolIndex<T> {
  /**
   * The best tools for `query`, best first. A tool's exact name finds it first. `select:a,b` gives the tools named,
   * all of them whatever the `limit`, and searches only for the names that match none.
   */
  search(query: string, limit: number): T[]
}

const SELECT = /^\s*select:/i

/** An index of `tools`, which gives back the same objects. It is built by the first search that needs it. */
export function createIndex<T extends SearchableTool>(given: readonly T[]): ToolIndex<T> {
  // Sorted, so that a tie does not depend on which server connected first.
  const tools = [...given].sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)))
  let named: ((name: string) => T[]) | undefined
  let ranked: ((query: string, limit: number) => T[]) | undefined

  function buildRanking() {
    const corpus = buildCorpus(tools)
    const rank = ranker(corpus)
    return (query: string, limit: number) => rank(conceptsOf(query, corpus), limit).map((tool) => tools[tool] as T)
  }

  function fill(first: T[], query: string, limit: number): T[] {
    if (first.length >= limit || !query.trim()) return first
    const found = (ranked ??= buildRanking())(query.slice(0, MAX_QUERY_LENGTH), limit)
    return [...new Set([...first, ...found])].slice(0, limit)
  }

  return {
    search(query, limit) {
      if (!(limit >= 1)) return []
      const lookUp = (named ??= nameLookup(tools))
      const exact = lookUp(query)
      if (exact.length > 0 || !SELECT.test(query)) return fill(exact.slice(0, limit), query, limit)
      const names = [...new Set(query.replace(SELECT, '').split(','))]
      const unknown = names.filter((name) => lookUp(name).length === 0)
      return fill([...new Set(names.flatMap(lookUp))], unknown.join(' '), limit)
    },
  }
}
