import { redact } from '@mcpmoor/diagnostics'
import type { Host } from '@mcpmoor/host'
import { isObject } from '@mcpmoor/raw-json'
import { resolveLaunch } from '@mcpmoor/scopes'

/** Takes the secrets of a server's entry out of a text. */
export function serverMask(host: Host, name: string): (text: string) => string {
  const { plan } = host
  const server = plan.servers.find((server) => server.name === name)
  const launch = server && resolveLaunch(plan, server)
  // A plugin's arguments and values are never shown, whatever they hold.
  const hidden =
    server?.scope === 'plugin' && launch?.type === 'stdio' ? [...launch.args, ...Object.values(launch.ownEnv)] : []
  // Only a connection knows the stored secrets and tokens that it was given.
  const secrets = [...(launch?.secrets ?? []), ...host.secretsOf(name), ...hidden]
  return (text) => redact(text, secrets)
}

/** A copy of JSON data with each string masked. `keys` is for data whose names, too, are the server's choice. */
export function maskedData<T>(data: T, mask: (text: string) => string, { keys = false } = {}): T {
  function visit(value: unknown): unknown {
    if (typeof value === 'string') return mask(value)
    if (Array.isArray(value)) return value.map(visit)
    if (!isObject(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, member]) => [keys ? mask(key) : key, visit(member)]))
  }
  return visit(data) as T
}
