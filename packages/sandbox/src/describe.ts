import type { SandboxSettings } from '@mcpmoor/config'
import { oneLine } from '@mcpmoor/diagnostics'

/** Lines that say what a server with this `sandbox` may touch. `roots` are its folders, if they are known. */
export function describeSandbox(sandbox: boolean | SandboxSettings | undefined, roots?: string[]): string[] {
  if (!sandbox) return ['It is not sandboxed, and can do all that you can.']
  const {
    allowWrite = [],
    denyWrite = [],
    allowRead = [],
    denyRead = [],
    allowedDomains = ['*'],
    deniedDomains = [],
  }: SandboxSettings = sandbox === true ? {} : sandbox
  const clause = (words: string, items: string[]) => (items.length > 0 ? `${words} ${items.join(', ')}` : '')
  const writable = [...(roots ?? ['its roots']), ...allowWrite, 'its own data and temporary folders']
  const hosts = allowedDomains.map((host) => (host === '*' ? 'public hosts' : host))
  return [
    `It may write to ${writable.join(', ')}; not to ${[...denyWrite, 'files that configure git, an agent or mcpmoor'].join(', ')}.`,
    `It may read your files, but not ${[...denyRead, 'credentials or the hidden folders of your home'].join(', ')}${clause('; it may read', allowRead)}.`,
    hosts.length > 0 ? `It may reach only ${hosts.join(', ')}${clause('; not', deniedDomains)}.` : 'It has no network.',
  ].map((line) => oneLine(line))
}
