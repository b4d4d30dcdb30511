import { existsSync } from 'node:fs'
import path from 'node:path'
import type { SandboxSettings } from '@mcpmoor/config'
import { spelledOut } from '@mcpmoor/diagnostics'
import { fileAccess, type FileRules, GIT_DATA, type Refusal } from './files/file-access.js'
import { textOf } from './files/paths.ts'
import { canonicalHost, HostRules } from './network/host-rules.ts'

/** Something that a confined program was not let do. */
export interface Denial {
  use: 'read' | 'write' | 'connect' | 'variable'
  /** A path, a host with or without its port, or the name of a variable. */
  target: string
  why: Refusal | 'deniedDomains' | 'unlisted' | 'private'
  /** The allowed name that led to a private address. */
  name?: string
}

const MAX_SHOWN = 300
const FAILED_PATH = /\b(?:EROFS|EPERM|Read-only file system|Operation not permitted)\b[^'\n]{0,80}'(\/[^'\n]+)'/g
/** Without FUSE, a hidden file cannot be opened or is not there at all. */
const UNREAD_PATH = /\b(?:EACCES|ENOENT|Permission denied|No such file or directory)\b[^'\n]{0,80}'(\/[^'\n]+)'/g
const FAILED_ADDRESS =
  /(?:ECONNREFUSED|ENETUNREACH|EPERM|ERR_CONNECTION_REFUSED at|[Cc]onnect(?:ion)? to) (?:\w+:\/\/)?([\w.-]+|\[?::1\]?):(\d{1,5})\b/g

const quoted = (text: string) => spelledOut(text.slice(0, MAX_SHOWN))

/** The denials that the kernel made without us, as far as the text of a failure shows them. */
export function denialsIn(
  text: string,
  settings: SandboxSettings,
  rules: () => FileRules,
  withheld: string[],
): Denial[] {
  const files = [...text.matchAll(FAILED_PATH)].slice(0, 1).flatMap(([, target = '']): Denial[] => {
    const { read, write } = fileAccess(rules(), textOf)
    const why = read(target) ?? write(target)
    return why ? [{ use: read(target) ? 'read' : 'write', target, why }] : []
  })
  const hidden = [...text.matchAll(UNREAD_PATH)].slice(0, 1).flatMap(([, target = '']): Denial[] => {
    const why = existsSync(target) && fileAccess(rules(), textOf).read(target)
    return why ? [{ use: 'read', target, why }] : []
  })
  const hosts = [...text.matchAll(FAILED_ADDRESS)].slice(0, 2).flatMap(([, given = '', port]): Denial[] => {
    const host = canonicalHost(given)
    const why = host && new HostRules(settings).refusal(host, Number(port))
    return why ? [{ use: 'connect', target: `${host}:${port}`, why }] : []
  })
  const words = new Set(text.split(/\W+/))
  const variables = withheld.filter((name) => words.has(name))
  return [
    ...files,
    ...hidden,
    ...hosts,
    ...variables.map((target): Denial => ({ use: 'variable', target, why: 'credentials' })),
  ]
}

function lineFor({ use, target, why }: Denial, settings: SandboxSettings): string {
  const adding = (key: keyof SandboxSettings, value: string, usual: string[] = []) =>
    `set "${key}": [${[...(settings[key] ?? usual), value].map(quoted).join(', ')}] in its "sandbox"`
  if (use === 'variable') return `to allow it, add "${target}": "\${${target}}" to its "env"`
  if (why.startsWith('den')) return `to allow it, take it out of "${why}"`
  if (use === 'connect')
    return `to allow it, ${adding('allowedDomains', target.replace(/(?<=^\D.*\.\D+):(80|443)$/, ''), ['*'])}`
  if (why === 'protected') {
    const git = new RegExp(`^(.*/\\.git)/${GIT_DATA}`).exec(target)?.[1]
    if (git) return `to allow commits, ${adding('allowWrite', git)}`
    return 'no setting allows that, since it is run or it configures git, an agent or mcpmoor'
  }
  const warning = why === 'credentials' ? 'it may hold credentials; if you trust the server with them' : 'to allow it'
  if (use === 'read') return `${warning}, ${adding('allowRead', target)}`
  // A file is seldom written alone, but the home folder is too much to suggest.
  const folder = path.dirname(target)
  return `${warning}, ${adding('allowWrite', why === 'credentials' || /^(\/(home|Users))?\/[^/]*$/.test(folder) ? target : folder)}`
}

/** What was denied, and the line that would allow it. `settings` are those of the entry as it is written. */
export function explainDenial(denial: Denial, settings: SandboxSettings): { message: string; hint: string } {
  const { use, target, name } = denial
  const what = { read: 'reading', write: 'changing', connect: 'a connection to', variable: 'the variable' }[use]
  const message = `the sandbox denied it ${what} ${quoted(target)}${name ? `, a private address of ${quoted(name)}` : ''}`
  return { message, hint: lineFor(denial, settings) }
}
