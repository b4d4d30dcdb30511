import { oneLine, redact } from '@mcpmoor/diagnostics'
import { BoundedMap } from '@mcpmoor/protocol/internal'

/** Tokens rotate for as long as a gateway runs; a server echoes only recent ones. */
const MAX_LEARNED = 256
/** A shorter part of a URL or header, such as `mcp` or `v1`, is an ordinary word. */
const MIN_PART_LENGTH = 12
/** A helper also prints settings, such as `prod`, which must not be masked in everything that a server says. */
const MIN_PASSED_ON_LENGTH = 8
const [MAX_MASKED_LENGTH, MAX_QUOTED_LENGTH] = [16 * 1024, 300]

const isLong = (part: string) => part.length >= MIN_PART_LENGTH
/** A token may be echoed without its scheme, and one cookie without the others. */
const withParts = (value: string) => [
  value,
  value.slice(value.indexOf(' ') + 1),
  ...value.split(/[\s;,=]+/).filter(isLong),
]

/** What one connection has sent that a server's words must not bring back to the screen. */
export class Secrets {
  readonly #given: readonly string[]
  readonly #learned = new BoundedMap<true>(MAX_LEARNED)
  readonly #onLearned: ((secret: string) => void) | undefined
  #all: string[] | undefined

  /** `onLearned` hears each secret that is added later, for whoever masks the server's answers further up. */
  constructor(given: readonly string[], onLearned?: (secret: string) => void) {
    this.#given = given
    this.#onLearned = onLearned
  }

  /** The same list until a secret is added, so that it is compiled once. */
  get all(): readonly string[] {
    return (this.#all ??= [...new Set([...this.#given, ...[...this.#learned.keys()].flatMap(withParts)])])
  }

  add(value: string): void {
    const isNew = !this.#learned.delete(value)
    this.#learned.set(value, true)
    if (!isNew) return
    this.#all = undefined
    for (const part of withParts(value)) if (part.length >= MIN_PASSED_ON_LENGTH) this.#onLearned?.(part)
  }

  static ofUrl(url: URL): string[] {
    const parts = (url.pathname + url.search).split(/[/?&=]/).filter(isLong)
    return [url.href, url.origin + url.pathname, url.search.slice(1), url.password, ...parts]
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
