// BM25F over tools, and the same evidence summed by server.
import { termReader } from './terms.ts'
import { FIELDS, fieldTexts, type SearchableTool } from './tool-fields.ts'

/** BM25's k1: how soon more uses of a word stop counting. */
const SATURATION = 3
const PHRASE_WEIGHT = 0.5

/** Where one term occurs. */
export interface Posting {
  tools: number[]
  /** For each of `tools`, between 0 and 1. */
  strengths: number[]
  /** The tools that have the term in their name. */
  named: number[]
  /** Worked out on first use, since most terms are never searched for. */
  summary?: { rarity: number; servers: number[]; strengths: number[] }
}

export interface Corpus {
  postings: Map<string, Posting>
  /** For each tool, the number of its server. */
  serverOf: number[]
  serverSizes: number[]
  /** For each tool, the distinct words of its name, less those that repeat its server's. */
  nameLengths: number[]
  /** The words of tool and server names, by first character. */
  nameWords: Map<string, Set<string>>
}

export function buildCorpus(tools: readonly SearchableTool[]): Corpus {
  const read = termReader()
  const documents = tools.map((tool) => fieldTexts(tool).map((text, field) => read(text, FIELDS[field])))
  const averages = FIELDS.map(
    (_, field) => documents.reduce((sum, fields) => sum + (fields[field]?.words.length ?? 0), 0) / tools.length || 1,
  )
  const corpus: Corpus = { postings: new Map(), serverOf: [], serverSizes: [], nameLengths: [], nameWords: new Map() }

  const servers = new Map<string, number>()
  for (const { server } of tools) {
    const number = servers.get(server) ?? servers.size
    servers.set(server, number)
    corpus.serverOf.push(number)
    corpus.serverSizes[number] = (corpus.serverSizes[number] ?? 0) + 1
  }

  function count(term: string, tool: number, amount: number): void {
    const posting = corpus.postings.get(term)
    if (!posting) corpus.postings.set(term, { tools: [tool], strengths: [amount], named: [] })
    else if (posting.tools[posting.tools.length - 1] === tool) {
      posting.strengths.push((posting.strengths.pop() ?? 0) + amount)
    } else {
      posting.tools.push(tool)
      posting.strengths.push(amount)
    }
  }

  documents.forEach((fields, tool) => {
    FIELDS.forEach(({ weight, thinning }, field) => {
      const { words = [], phrases = [] } = fields[field] ?? {}
      const amount = weight / (1 - thinning + (thinning * words.length) / (averages[field] ?? 1))
      for (const term of words) count(term, tool, amount)
      for (const term of phrases) count(term, tool, amount * PHRASE_WEIGHT)
    })
    const [toolWords = [], serverWords = []] = fields.map(({ words }) => words)
    const own = new Set(toolWords.filter((word) => !serverWords.includes(word)))
    for (const word of own) corpus.postings.get(word)?.named.push(tool)
    corpus.nameLengths.push(Math.max(own.size, 1))
    for (const word of [...own, ...serverWords]) {
      corpus.nameWords.set(word.charAt(0), (corpus.nameWords.get(word.charAt(0)) ?? new Set<string>()).add(word))
    }
  })
  return corpus
}

const inverseFrequency = (count: number, total: number) => Math.log(1 + (total - count + 0.5) / (count + 0.5))

/** Turns the posting's counts into strengths, once, and gives its evidence by server. */
export function summarise(posting: Posting, { serverOf, serverSizes }: Corpus): NonNullable<Posting['summary']> {
  if (posting.summary) return posting.summary
  posting.strengths = posting.strengths.map((count) => count / (count + SATURATION))
  const sums = new Map<number, number>()
  posting.tools.forEach((tool, at) => {
    const server = serverOf[tool] ?? 0
    sums.set(server, (sums.get(server) ?? 0) + (posting.strengths[at] ?? 0))
  })
  const strengths = [...sums].map(([server, sum]) => {
    const density = sum / Math.sqrt(serverSizes[server] ?? 1)
    return density / (density + 1)
  })
  // A word is common when many tools use it, and also when many servers do.
  const rarity = Math.min(
    inverseFrequency(posting.tools.length, serverOf.length),
    inverseFrequency(sums.size, serverSizes.length),
  )
  return (posting.summary = { rarity, servers: [...sums.keys()], strengths })
}
