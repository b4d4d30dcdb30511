// BM25F over tools, and the same evidence summed by server.
import { termReader, type Terms } from './terms.ts'
import { byName, FIELDS, fieldTexts, type SearchableTool } from './tool-fields.ts'

/** BM25's k1: how soon more uses of a word stop counting. */
const SATURATION = 3
const PHRASE_WEIGHT = 0.5

/** Multiples of 1 / GRID add up exactly, so their sum does not depend on the order in which tools came. */
const GRID = 2 ** 32

/** A use of a term is one number: its tool's number times USE_KINDS, plus twice its field, plus 1 for a phrase. */
const USE_KINDS = 2 * FIELDS.length
const toolOf = (use: number) => Math.floor(use / USE_KINDS)

/** What one term says about tools and servers, each given by its number. Strengths lie between 0 and 1. */
export interface Evidence {
  rarity: number
  tools: number[]
  toolStrengths: number[]
  servers: number[]
  serverStrengths: number[]
  /** The tools that have the term in their name. */
  named: number[]
}

const inverseFrequency = (count: number, total: number) => Math.log(1 + (total - count + 0.5) / (count + 0.5))

/** The distinct words of a tool's name, less those that repeat its server's. */
const ownWords = ([tool, server]: Terms[]) => new Set(tool?.words.filter((word) => !server?.words.includes(word)))

/**
 * Where each term occurs. Only counts are kept: weights depend on all the tools, so they are worked out for the terms
 * that are searched for, and a change costs no more than reading the tools that came or went.
 */
export class Corpus<T extends SearchableTool = SearchableTool> {
  // These are by tool number. The number of a tool that is gone is used again.
  readonly tools: T[] = []
  readonly serverOf: number[] = []
  readonly nameLengths: number[] = []
  /** The place of each tool by name, so that a tie does not depend on which server connected first. */
  readonly order: number[] = []
  readonly serverSizes: number[] = []
  /** The words of tool and server names, by first character, each with the number of tools that have it. */
  readonly nameWords = new Map<string, Map<string, number>>()

  readonly #uses = new Map<string, number[]>()
  readonly #named = new Map<string, number[]>()
  readonly #numbers = new Map<T, number>()
  readonly #servers = new Map<string, number>()
  readonly #unused: number[] = []
  readonly #lengths = FIELDS.map(() => ({ total: 0, byTool: [] as number[] }))
  readonly #evidence = new Map<string, Evidence>()
  #sorted: number[] = []

  change(added: Iterable<T>, removed: Iterable<T>): void {
    const read = termReader()
    const fieldsOf = (tool: T) => fieldTexts(tool).map((text, field) => read(text, FIELDS[field]))
    const [gone, stale] = [new Set<number>(), new Set<string>()]
    for (const tool of removed) {
      const [number, fields] = [this.#numbers.get(tool) ?? -1, fieldsOf(tool)]
      for (const { words, phrases } of fields) for (const term of [...words, ...phrases]) stale.add(term)
      this.#count(number, fields, -1)
      this.#numbers.delete(tool)
      this.#unused.push(number)
      gone.add(number)
    }
    for (const term of stale) {
      keep(this.#uses, term, (use) => !gone.has(toolOf(use)))
      keep(this.#named, term, (tool) => !gone.has(tool))
    }
    this.#sorted = this.#sorted.filter((tool) => !gone.has(tool))
    for (const tool of added) this.#sorted.push(this.#add(tool, fieldsOf(tool)))
    this.#sorted.sort((a, b) => byName(this.tools[a] as T, this.tools[b] as T))
    this.#sorted.forEach((tool, place) => (this.order[tool] = place))
    this.#evidence.clear()
  }

  has(term: string): boolean {
    return this.#uses.has(term)
  }

  evidence(term: string): Evidence | undefined {
    const uses = this.#uses.get(term)
    if (uses && !this.#evidence.has(term)) this.#evidence.set(term, this.#weigh(uses, this.#named.get(term) ?? []))
    return this.#evidence.get(term)
  }

  #add(tool: T, fields: Terms[]): number {
    const number = this.#unused.pop() ?? this.tools.length
    const [server, own] = [this.#servers.get(tool.server) ?? this.#servers.size, ownWords(fields)]
    this.#servers.set(tool.server, server)
    this.#numbers.set(tool, number)
    this.tools[number] = tool
    this.serverOf[number] = server
    this.nameLengths[number] = Math.max(own.size, 1)
    this.order[number] = 0
    fields.forEach(({ words, phrases }, field) => {
      for (const term of words) append(this.#uses, term, number * USE_KINDS + field * 2)
      for (const term of phrases) append(this.#uses, term, number * USE_KINDS + field * 2 + 1)
    })
    for (const word of own) append(this.#named, word, number)
    this.#count(number, fields, 1)
    return number
  }

  /** Adds a tool to the totals, or takes it out. */
  #count(tool: number, fields: Terms[], sign: 1 | -1): void {
    const server = this.serverOf[tool] ?? 0
    this.serverSizes[server] = (this.serverSizes[server] ?? 0) + sign
    this.#lengths.forEach((lengths, field) => {
      lengths.total += sign * (lengths.byTool[tool] = fields[field]?.words.length ?? 0)
    })
    for (const word of fields.slice(0, 2).flatMap(({ words }) => words)) {
      const counts = this.nameWords.get(word.charAt(0)) ?? new Map<string, number>()
      this.nameWords.set(word.charAt(0), counts.set(word, (counts.get(word) ?? 0) + sign))
      if (counts.get(word) === 0) counts.delete(word)
    }
  }

  #weigh(uses: number[], named: number[]): Evidence {
    const fields = FIELDS.map(({ weight, thinning }, field) => {
      const { total = 0, byTool = [] } = this.#lengths[field] ?? {}
      const average = total / this.#numbers.size || 1
      return (tool: number) => weight / (1 - thinning + (thinning * (byTool[tool] ?? 0)) / average)
    })
    const [tools, counts]: [number[], number[]] = [[], []]
    for (const use of uses) {
      const tool = toolOf(use)
      const amount = (fields[(use % USE_KINDS) >> 1]?.(tool) ?? 0) * (use % 2 ? PHRASE_WEIGHT : 1)
      if (tools.at(-1) === tool) counts.push((counts.pop() ?? 0) + amount)
      else counts[tools.push(tool) - 1] = amount
    }
    const toolStrengths = counts.map((count) => count / (count + SATURATION))
    const sums = new Map<number, number>()
    tools.forEach((tool, at) => {
      const server = this.serverOf[tool] ?? 0
      sums.set(server, (sums.get(server) ?? 0) + Math.round((toolStrengths[at] ?? 0) * GRID) / GRID)
    })
    const serverStrengths = [...sums].map(([server, sum]) => {
      const density = sum / Math.sqrt(this.serverSizes[server] ?? 1)
      return density / (density + 1)
    })
    // A word is common when many tools use it, and also when many servers do.
    const rarity = Math.min(
      inverseFrequency(tools.length, this.#numbers.size),
      inverseFrequency(sums.size, this.serverSizes.filter(Boolean).length),
    )
    return { rarity, tools, toolStrengths, servers: [...sums.keys()], serverStrengths, named }
  }
}

export function append<V>(lists: Map<string, V[]>, key: string, value: V): void {
  if (!lists.get(key)?.push(value)) lists.set(key, [value])
}

export function keep<V>(lists: Map<string, V[]>, key: string, wanted: (value: V) => boolean): void {
  const rest = lists.get(key)?.filter(wanted)
  if (rest?.length) lists.set(key, rest)
  else lists.delete(key)
}
