import { BoundedMap } from '@mcpmoor/protocol/internal'

/** The least that RFC 6265, section 6.1, has a client keep. */
const [MAX_COOKIES, MAX_COOKIE_LENGTH] = [50, 4096]

interface Cookie {
  name: string
  value: string
  path: string
  /** Milliseconds since 1970. */
  expires: number
}

function split(text: string): [string, string] {
  const at = text.includes('=') ? text.indexOf('=') : text.length
  return [text.slice(0, at).trim(), text.slice(at + 1).trim()]
}

/** The cookies of one origin on one connection, by which a load balancer keeps a session on one node. */
export class Cookies {
  readonly #kept = new BoundedMap<Cookie>(MAX_COOKIES)

  /** Keeps one `Set-Cookie` header, and gives its value if the cookie is new. */
  set(header: string, now: number): string | undefined {
    const [pair = '', ...rest] = header.split(';')
    const [name, value] = split(pair)
    if (!name || !pair.includes('=') || pair.length > MAX_COOKIE_LENGTH || /[^ -~]/.test(pair)) return undefined
    const attributes = new Map(rest.map(split).map(([key, text]) => [key.toLowerCase(), text]))
    const path = attributes.get('path')?.match(/^\/.*/)?.[0] ?? '/'
    const ends = [now + parseInt(attributes.get('max-age') ?? '') * 1000, Date.parse(attributes.get('expires') ?? '')]
    const key = `${name};${path}`
    const known = this.#kept.delete(key)
    this.#kept.set(key, { name, value, path, expires: ends.find((end) => !Number.isNaN(end)) ?? Infinity })
    return known ? undefined : value
  }

  /** The `Cookie` header for a URL. Of the `configured` cookies, those that the server has since set are replaced. */
  header({ pathname }: URL, now: number, configured = ''): string | undefined {
    const within = (path: string) => `${pathname}/`.startsWith(path.endsWith('/') ? path : `${path}/`)
    const cookies = [...this.#kept.values()].filter(({ path, expires }) => expires > now && within(path))
    if (cookies.length === 0) return undefined
    const others = configured
      .split(/;\s*/)
      .filter((pair) => pair && !cookies.some(({ name }) => name === split(pair)[0]))
    return [...others, ...cookies.map(({ name, value }) => `${name}=${value}`)].join('; ')
  }
}
