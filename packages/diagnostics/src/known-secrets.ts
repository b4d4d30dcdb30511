import { readingsOf, type Span } from './escapes.ts'

/** A shorter value, such as `1` or `dev`, stands in ordinary text too often to be masked. */
const MIN_LENGTH = 4
/** The start of a secret counts from this length when it ends a line, where it may have been cut without a mark. */
const MIN_UNMARKED_START = 8
/** A start of this length counts wherever it stands. That bounds the work at each place in a text. */
const LONG_START = 128
/** This much of a random key is masked wherever it stands, as when the key is wrapped or shortened. */
const FRAGMENT_LENGTH = 12

const KEY_RUN = /[\w+/-]{12,}/g
const CUT_MARK = /^\ufffd?(…|\.\.\.)/
/** Paths, URLs and lists of settings start as many harmless ones do. */
const COMMON_START = /^([~.]{0,2}[\\/]|[a-z]:\\|[\w+:]{1,40}:\/\/|[\w ]{1,40}=[^=])/i

/** Inside a longer text, base64 spells a secret in one of three ways. The characters at its edges vary. */
function base64Spellings(bytes: Buffer): string[] {
  const inside = [0, 1, 2].map((offset) =>
    Buffer.concat([Buffer.alloc(offset), bytes])
      .toString('base64')
      .slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3)),
  )
  const all = [bytes.toString('base64').replaceAll('=', ''), ...inside].filter(({ length }) => length > MIN_LENGTH)
  return [...all, ...all.map((text) => text.replaceAll('+', '-').replaceAll('/', '_'))]
}

/** The password inside the token of a Basic header, which a server may print decoded. */
function basicPassword(secret: string): string[] {
  const token = /^(?:Basic )?([\w+/]{8,}=*)$/i.exec(secret)?.[1] ?? ''
  return /^[ -9;-~]*:([ -~]+)$/.exec(Buffer.from(token, 'base64').toString())?.slice(1) ?? []
}

/** Escapes are undone in the text that is searched, so only what is no escape needs a spelling. */
function spellingsOf(secret: string): string[] {
  const forms = readingsOf(secret).map(({ text }) => text)
  return [...forms, ...basicPassword(secret)].flatMap((form) => {
    const bytes = Buffer.from(form)
    const plain = [form, bytes.toString('latin1'), Buffer.from(form, 'latin1').toString()]
    const lines = form.split('\n').map((line) => line.trim())
    const encoded = form.length < MIN_LENGTH ? [] : [...base64Spellings(bytes), bytes.toString('hex')]
    return [...plain, ...plain.map((text) => text.replaceAll(' ', '+')), ...lines, ...encoded]
  })
}

const isRandom = (run: string) => (run.match(/[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) > run.length / 3

function fragmentsOf(spelling: string): string[] {
  const runs = spelling.match(COMMON_START.test(spelling) ? /[\w+-]{16,}/g : /[\w+/-]{16,}/g) ?? []
  return runs
    .filter(isRandom)
    .flatMap((run) =>
      Array.from({ length: run.length - FRAGMENT_LENGTH + 1 }, (_, at) => run.slice(at, at + FRAGMENT_LENGTH)),
    )
}

/** Finds a set of secrets in a text, at a cost that does not grow with their number. */
export function secretFinder(secrets: readonly string[]): (text: string) => Span[] {
  const spellings = new Set(secrets.flatMap((secret) => spellingsOf(secret.trim())))
  const fragments = new Set([...spellings].flatMap(fragmentsOf))

  // A trie, whose nodes are numbers. The root is 0.
  const edges = new Map<number, number>()
  const edge = (node: number, text: string, at: number) => node * 0x10000 + text.charCodeAt(at)
  const [ends, tellingStarts] = [new Set<number>(), new Set<number>()]
  for (const spelling of spellings) {
    if (spelling.length < MIN_LENGTH) continue
    const isTelling = !COMMON_START.test(spelling)
    let node = 0
    for (let at = 0; at < spelling.length; at++) {
      const key = edge(node, spelling, at)
      node = edges.get(key) ?? edges.size + 1
      edges.set(key, node)
      if (isTelling) tellingStarts.add(node)
    }
    ends.add(node)
  }

  /** Where the secret that starts at `start` ends, whole or cut short; 0 if there is none. */
  function endOf(text: string, start: number): number {
    let [node, at, end] = [0, start, 0]
    for (let next; at < text.length && (next = edges.get(edge(node, text, at))); at++) {
      node = next
      if (ends.has(node)) end = at + 1
    }
    const length = at - start
    if (length >= LONG_START) return at
    if (length < MIN_LENGTH || !tellingStarts.has(node)) return end
    const after = text.slice(at, at + 4)
    return CUT_MARK.test(after) || (length >= MIN_UNMARKED_START && /^["']?(\r?\n|$)/.test(after)) ? at : end
  }

  return (text) => {
    const spans: Span[] = []
    for (let start = 0; edges.size > 0 && start < text.length; start++) {
      const end = endOf(text, start)
      if (end > 0) spans.push([start, end])
      if (end - start >= LONG_START) start = end - 1
    }
    for (let run; fragments.size > 0 && (run = KEY_RUN.exec(text));) {
      for (let at = run.index; at + FRAGMENT_LENGTH <= KEY_RUN.lastIndex; at++) {
        if (fragments.has(text.slice(at, at + FRAGMENT_LENGTH))) spans.push([at, at + FRAGMENT_LENGTH])
      }
    }
    return spans
  }
}
