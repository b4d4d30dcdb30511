import { BlockList, isIP } from 'node:net'
import { networkInterfaces } from 'node:os'
import type { SandboxSettings } from '@mcpmoor/config'

/** Addresses that are not on the public internet, and IPv6 forms that carry an IPv4 address to a translator. */
const NOT_PUBLIC = `
  0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15
  224.0.0.0/3 168.63.129.16/32 ::/96 64:ff9b:1::/48 2002::/16 fc00::/7 fe80::/9 ff00::/8`
const LOOPBACK_NAME = /^(127\.0\.0\.1|\[::1\]|(.+\.)?localhost)$/

const familyOf = (address: string) => (isIP(address) === 4 ? 'ipv4' : 'ipv6')
export const withoutBrackets = (host: string): string => host.replace(/^\[|\]$/g, '')

/** One spelling of a name or an address, as in a URL. The usual names of this machine are all `localhost`. */
export function canonicalHost(host: string): string | undefined {
  const written = isIP(host) === 6 ? `[${host}]` : host
  if (/[\s/\\@?#%]/.test(written) || !URL.canParse(`http://${written}:1`)) return undefined
  const name = new URL(`http://${written}:1`).hostname.replace(/\.$/, '')
  return LOOPBACK_NAME.test(name) ? 'localhost' : name
}

let notPublic: BlockList | undefined

/** Whether an address is neither this machine's, nor one of a private network or of a cloud's metadata service. */
function isPublic(address: string): boolean {
  if (!notPublic) {
    notPublic = new BlockList()
    for (const [network = '', bits] of NOT_PUBLIC.trim()
      .split(/\s+/)
      .map((subnet) => subnet.split('/'))) {
      notPublic.addSubnet(network, Number(bits), familyOf(network))
      if (isIP(network) === 4) notPublic.addSubnet(`64:ff9b::${network}`, 96 + Number(bits), 'ipv6')
    }
  }
  const own = new BlockList()
  for (const one of Object.values(networkInterfaces()).flat())
    if (one) own.addAddress(one.address, familyOf(one.address))
  return ![notPublic, own].some((list) => list.check(address, familyOf(address)))
}

interface Rule {
  /** A name, an address, `*.name` or `*`. */
  host: string
  port: number | undefined
}

function parseRule(text: string): Rule {
  const [, wildcard = '', name = '', port] = /^(\*\.|\*)?(.*?)(?::(\d+))?$/s.exec(text) ?? []
  return { host: wildcard + (name && (canonicalHost(name) ?? name)), port: port ? Number(port) : undefined }
}

const fits = (rule: Rule, host: string) =>
  rule.host.startsWith('*') ? host.endsWith(rule.host.slice(1)) : rule.host === host

/** Where a confined program may connect. Hosts are given as `canonicalHost` spells them. */
export class HostRules {
  readonly #allowed: Rule[]
  readonly #denied: Rule[]
  /** The ports that the rules name. */
  readonly ports: number[]
  readonly localPorts: number[]
  readonly allowsEveryLocalPort: boolean

  constructor({ allowedDomains = ['*'], deniedDomains = [] }: SandboxSettings) {
    this.#allowed = allowedDomains.map(parseRule)
    this.#denied = deniedDomains.map(parseRule)
    this.ports = this.#allowed.flatMap(({ port = 0 }) => (port > 0 && port <= 0xffff ? port : []))
    this.localPorts = this.ports.filter((port) => !this.refusal('localhost', port))
    this.allowsEveryLocalPort = this.#allowed.some(({ host, port }) => host === 'localhost' && port === undefined)
  }

  /** Without a port, it says whether the host is refused on all of them. */
  refusal(host: string, port?: number): 'deniedDomains' | 'unlisted' | undefined {
    if (this.#denied.some((rule) => fits(rule, host) && (rule.port ?? port) === port)) return 'deniedDomains'
    const address = withoutBrackets(host)
    const mustBeNamed = host === 'localhost' || (isIP(address) !== 0 && !isPublic(address))
    const rules = this.#allowed.filter((rule) => (mustBeNamed ? rule.host === host : fits(rule, host)))
    return rules.some((rule) => port === undefined || (rule.port ?? port) === port) ? undefined : 'unlisted'
  }

  /** Whether an allowed name may lead to this address. Whoever owns a name can point it at anything. */
  allowsResolved(address: string, port: number): boolean {
    const refusal = this.refusal(canonicalHost(address) ?? '', port)
    return !refusal || (refusal === 'unlisted' && isPublic(address))
  }
}
