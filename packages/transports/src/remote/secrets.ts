import { unescape } from 'node:querystring'
import { oneLine, redact } from '@mcpmoor/diagnostics'

/** Tokens rotate for as long as a gateway runs; a server echoes only recent ones. */
const MAX_LEARNED = 256
/** A shorter part of a URL or header, such as `mcp` or `v1`, is an ordinary word. */
const MIN_PART_LENGTH = 12
const [MAX_MASKED_LENGTH, MAX_QUOTED_LENGTH] = [16 * 1024, 300]

const isLong = (part: string) => part.length >= MIN_PART_LENGTH

/** What one connection has sent that a server's words must not bring back to the screen. */
export class Secrets {
  readonly #given: readonly string[]
  readonly #learned = new Set<string>()

  constructor(given: readonly string[] = []) {
    this.#given = given
  }

  get all(): string[] {
    // A token may be echoed without its scheme, and one cookie without the others.
    const parts = [...this.#learned].flatMap((value) => value.split(/[\s;,=]+/).filter(isLong))
    const bare = [...this.#learned].map((value) => value.slice(value.indexOf(' ') + 1))
    return [...new Set([...this.#given, ...this.#learned, ...bare, ...parts])]
  }

  add(value: string): void {
    this.#learned.delete(value)
    this.#learned.add(value)
    for (const oldest of this.#learned) {
      if (this.#learned.size <= MAX_LEARNED) break
      this.#learned.delete(oldest)
    }
  }

  static ofUrl(url: URL): string[] {
    const parts = (url.pathname + url.search).split(/[/?&=]/).filter(isLong)
    const all = [url.href, url.origin + url.pathname, url.search.slice(1), url.password, ...parts]
    return [...all, ...all.map((part) => unescape(part))]
  }

  mask(text: string): string {
    return redact(text, this.all)
  }

  /** A server's words, fit to show. They are masked before they are cut, so that no half of a secret is left. */
  quote(text: string): string {
    const line = this.mask(oneLine(this.mask(text).slice(0, MAX_MASKED_LENGTH)))
    return line.length > MAX_QUOTED_LENGTH ? `${line.slice(0, MAX_QUOTED_LENGTH)}…` : line
  }
}
