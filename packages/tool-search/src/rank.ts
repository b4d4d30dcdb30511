import type { Corpus } from './corpus.ts'
import type { Concept } from './query.ts'
import type { SearchableTool } from './tool-fields.ts'

/** A related word, against the word that was typed. */
const RELATED_WEIGHT = 0.5

/** The gain of a tool whose whole name is in the query. */
const NAME_COVERED_GAIN = 0.4

/** Of two equal matches the plainer tool is the likelier: `write_file` before `write_image_metadata`. */
const NAME_LENGTH_EXPONENT = -0.2

/** Each result from a server lowers its other tools by this factor, so that one server does not fill the list. */
const SAME_SERVER_FACTOR = 0.92

/** Later results matter only if the first ones were wrong, and then their server was likely wrong too. */
const LATER = { from: 5, sameServerFactor: 0.8 }

/** Sums by number, where each concept adds only the best of its terms. Clearing costs only what was touched. */
class Tally {
  readonly sums: Float64Array
  readonly touched: number[] = []
  readonly #best: Float64Array
  readonly #conceptOf: Int32Array

  constructor(size: number) {
    this.sums = new Float64Array(size)
    this.#best = new Float64Array(size)
    this.#conceptOf = new Int32Array(size)
  }

  /** `concept` counts from 1. */
  offer(concept: number, numbers: number[], factor: number, strengths?: number[]): void {
    const [sums, best, conceptOf] = [this.sums, this.#best, this.#conceptOf]
    for (let at = 0; at < numbers.length; at++) {
      const number = numbers[at] ?? 0
      const amount = factor * (strengths?.[at] ?? 1)
      const last = conceptOf[number]
      if (last === 0) this.touched.push(number)
      const before = last === concept ? (best[number] ?? 0) : 0
      conceptOf[number] = concept
      if (amount <= before) continue
      best[number] = amount
      sums[number] = (sums[number] ?? 0) + amount - before
    }
  }

  clear(): void {
    for (const number of this.touched) this.sums[number] = this.#conceptOf[number] = 0
    this.touched.length = 0
  }
}

/** Returns a function that gives the best tools for some concepts, best first. It holds until the corpus changes. */
export function ranker<T extends SearchableTool>(corpus: Corpus<T>) {
  const { serverOf, serverSizes, nameLengths } = corpus
  const toolAt = (number: number) => corpus.tools[number] as T
  const [tools, names, servers] = [
    new Tally(serverOf.length),
    new Tally(serverOf.length),
    new Tally(serverSizes.length),
  ]
  const priors = Float64Array.from(nameLengths, (length) => length ** NAME_LENGTH_EXPONENT)

  function credit({ weight, term, related }: Concept, concept: number): void {
    // A rare synonym must not outweigh the common word that was typed.
    let ceiling = Infinity
    for (const each of [term, ...related]) {
      const evidence = corpus.evidence(each)
      if (!evidence) continue
      if (each === term) ceiling = evidence.rarity
      const share = each === term ? 1 : RELATED_WEIGHT
      const factor = weight * share * Math.min(evidence.rarity, ceiling)
      tools.offer(concept, evidence.tools, factor, evidence.toolStrengths)
      servers.offer(concept, evidence.servers, factor, evidence.serverStrengths)
      names.offer(concept, evidence.named, Math.min(weight, 1) * share)
    }
  }

  return (concepts: Concept[], limit: number, filter?: (tool: T) => boolean): T[] => {
    for (const tally of [tools, names, servers]) tally.clear()
    concepts.forEach((concept, index) => credit(concept, index + 1))
    const { sums: scores, touched } = tools
    for (const tool of touched) {
      const covered = Math.min(1, (names.sums[tool] ?? 0) / (nameLengths[tool] ?? 1))
      const own = (scores[tool] ?? 0) * (1 + NAME_COVERED_GAIN * covered)
      scores[tool] = (own + (servers.sums[serverOf[tool] ?? 0] ?? 0)) * (priors[tool] ?? 1)
    }
    const candidates = filter ? touched.filter((tool) => filter(toolAt(tool))) : touched
    return takeBest(candidates, scores, corpus, limit).map(toolAt)
  }
}

/** Past this many results the order no longer matters enough to spread them over servers. */
const MAX_SPREAD_RESULTS = 50

/** A server's best tool is never lowered before it is taken, so no tool below `limit` such tools can be a result. */
function contenders(candidates: number[], scores: Float64Array, { serverOf, serverSizes }: Corpus, limit: number) {
  const bests = new Float64Array(serverSizes.length)
  for (const tool of candidates) {
    const server = serverOf[tool] ?? 0
    bests[server] = Math.max(bests[server] ?? 0, scores[tool] ?? 0)
  }
  const least = bests.sort()[bests.length - limit] ?? 0
  return candidates.filter((tool) => (scores[tool] ?? 0) >= least)
}

function takeBest(all: number[], scores: Float64Array, corpus: Corpus, limit: number): number[] {
  const { serverOf, order } = corpus
  const candidates = contenders(all, scores, corpus, limit)
  const taken: number[] = []
  let lastServer = -1
  while (taken.length < Math.min(limit, candidates.length, MAX_SPREAD_RESULTS)) {
    let [best, bestScore, bestPlace] = [-1, -1, 0]
    const factor = taken.length < LATER.from ? SAME_SERVER_FACTOR : LATER.sameServerFactor
    for (const tool of candidates) {
      let score = scores[tool] ?? 0
      if (serverOf[tool] === lastServer) scores[tool] = score *= factor
      if (score > bestScore || (score === bestScore && (order[tool] ?? 0) < bestPlace)) {
        best = tool
        bestScore = score
        bestPlace = order[tool] ?? 0
      }
    }
    taken.push(best)
    scores[best] = -Infinity
    lastServer = serverOf[best] ?? -1
  }
  if (taken.length >= limit) return taken
  const rest = candidates.filter((tool) => scores[tool] !== -Infinity)
  return [
    ...taken,
    ...rest.sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0) || (order[a] ?? 0) - (order[b] ?? 0)),
  ].slice(0, limit)
}
