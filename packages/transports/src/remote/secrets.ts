import { unescape } from 'node:querystring'
import { oneLine, redact } from '@mcpmoor/diagnostics'

/** Tokens rotate for as long as a gateway runs; a server echoes only recent ones. */
const MAX_LEARNED = 256
/** A shorter part of a URL, such as `mcp` or `v1`, is an ordinary word. */
const MIN_URL_PART = 12
const [MAX_MASKED_LENGTH, MAX_QUOTED_LENGTH] = [16 * 1024, 300]

/** What one connection has sent that a server's words must not bring back to the screen. */
export class Secrets {
  readonly #given: readonly string[]
  readonly #learned = new Set<string>()

  constructor(given: readonly string[] = []) {
    this.#given = given
  }

  get all(): string[] {
    return [...this.#given, ...this.#learned]
  }

  /** A header value, with and without its scheme. */
  add(value: string): void {
    for (const secret of [value, value.slice(value.indexOf(' ') + 1)]) {
      this.#learned.delete(secret)
      this.#learned.add(secret)
    }
    for (const oldest of this.#learned) {
      if (this.#learned.size <= MAX_LEARNED) break
      this.#learned.delete(oldest)
    }
  }

  static ofUrl(url: URL): string[] {
    const parts = (url.pathname + url.search).split(/[/?&=]/).filter((part) => part.length >= MIN_URL_PART)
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
