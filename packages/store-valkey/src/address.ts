import { isIP } from 'node:net'
import { McpmoorError } from '@mcpmoor/diagnostics'
import type { RedisOptions } from 'iovalkey'

const DEFAULT_PORT = 6379

export interface AddressOptions {
  /** `redis://[USER[:PASSWORD]@]HOST[:PORT][/DATABASE]`, or `rediss://…` for TLS. */
  url: string
  /** For a URL that has none. */
  password?: string | undefined
  /** The certificate authorities to trust, in place of Node's. */
  ca?: string | undefined
}

/** The URL is never quoted, since it may hold a password. */
function invalid(why: string): McpmoorError {
  return new McpmoorError('usage', `the URL of the store ${why}`, {
    hint: 'write redis://HOST:PORT, or rediss://HOST:PORT for TLS, and percent-encode a password',
  })
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    throw invalid('has a stray %')
  }
}

/** The client's options, and a name for messages. */
export function parseAddress({ url, password, ca }: AddressOptions): { name: string; options: RedisOptions } {
  if (!URL.canParse(url)) throw invalid('is not valid')
  const parsed = new URL(url)
  if (!['redis:', 'rediss:'].includes(parsed.protocol)) throw invalid('must begin with redis:// or rediss://')
  if (!parsed.hostname) throw invalid('has no host')
  if (!/^\/?\d*$/.test(parsed.pathname) || parsed.search || parsed.hash)
    throw invalid('may have only the number of a database after the port')
  const host = parsed.hostname.replace(/^\[(.*)\]$/, '$1')
  const port = Number(parsed.port || DEFAULT_PORT)
  return {
    name: `${parsed.hostname}:${port}`,
    options: {
      host,
      port,
      db: Number(parsed.pathname.slice(1)),
      username: decoded(parsed.username),
      password: decoded(parsed.password) || password,
      tls: parsed.protocol === 'rediss:' ? { ca, servername: isIP(host) ? undefined : host } : undefined,
    },
  }
}
