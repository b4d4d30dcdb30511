import { BlockList, isIP } from 'node:net'
import { unescape } from 'node:querystring'
import { TransportError } from '@mcpmoor/protocol'
import { mayBeLocal } from '@mcpmoor/protocol/internal'
import type { Environment } from '../targets.ts'

function inSubnet(host: string, address: string, bits: string | undefined): boolean {
  const [family, width] = isIP(address) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const)
  const prefix = Number(bits ?? width)
  if (isIP(host) !== isIP(address) || prefix > width) return false
  const subnet = new BlockList()
  subnet.addSubnet(address, prefix, family)
  return subnet.check(host, family)
}

/** A rule is `*`, a domain with its subdomains, an address or a subnet; all but the last may name a port. */
function exempts(rule: string, url: URL): boolean {
  const [, name = rule, port] = /^\[(.+)\](?::(\d+))?$/.exec(rule) ?? /^([^:]+):(\d+)$/.exec(rule) ?? []
  if (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80'))) return false
  const host = url.hostname.replace(/^\[|[\].]$/g, '')
  const [, address = name, bits] = /^(.+)\/(\d+)$/.exec(name) ?? []
  if (isIP(address)) return inSubnet(host, address, bits)
  const domain = name.replace(/^\*?\.|\.$/g, '')
  return name === '*' || (domain !== '' && `.${host}`.endsWith(`.${domain}`))
}

/** The proxy for an http or https URL, if one applies. */
export function proxyFor(url: URL, env: Environment): URL | undefined {
  const names = [...(url.protocol === 'https:' ? ['https_proxy', 'HTTPS_PROXY'] : []), 'http_proxy', 'HTTP_PROXY']
  const name = names.find((name) => env[name]?.trim())
  if (!name || mayBeLocal(url.hostname)) return undefined
  const rules = `${env.no_proxy ?? ''},${env.NO_PROXY ?? ''}`.toLowerCase().split(/[\s,]+/)
  if (rules.some((rule) => exempts(rule, url))) return undefined
  const value = env[name]?.trim() ?? ''
  const address = value.includes('://') ? value : `http://${value}`
  if (/^https?:/i.test(address) && URL.canParse(address)) return new URL(address)
  throw new TransportError('unusable', `${name} is not the URL of an http or https proxy`, {
    hint: 'write it as http://host:port, or list this server in NO_PROXY',
    unsent: true,
  })
}

/** The header value for a URL's user and password, if it has them. */
export function basicAuthorization({ username, password }: URL): string | undefined {
  if (!username && !password) return undefined
  return `Basic ${Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64')}`
}
