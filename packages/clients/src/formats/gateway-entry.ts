import { isObject } from '@mcpmoor/raw-json'
import { runsGateway, tableAt } from '@mcpmoor/config/internal'
import type { ClientName } from './clients.ts'
import { isEmpty } from './fields.ts'
import { FORWARDED } from '@mcpmoor/env/internal'
import { translateEntry } from './translate-entry.ts'

export const GATEWAY_NAME = 'mcpmoor'

const editorStyle = (name: string) => `\${env:${name}}`
const REFERENCES: Partial<Record<ClientName, (name: string) => string>> = {
  cursor: editorStyle,
  vscode: editorStyle,
  windsurf: editorStyle,
  gemini: (name) => `\${${name}}`,
  opencode: (name) => `{env:${name}}`,
}

/** Whether a client's file can name a variable without holding its value. */
export const canForward = (client: ClientName): boolean => client === 'codex' || client in REFERENCES

/** How a client is to start the gateway. */
export interface GatewayLaunch {
  command: string
  args: string[]
  /** Values to write, none of them secret. */
  env: Record<string, string>
  /** Variables that the client is to pass on from its own environment. */
  forward: string[]
}

/** The gateway's entry in a client's own form. What the user has added to an `earlier` one is kept. */
export function gatewayEntry(client: ClientName, launch: GatewayLaunch, earlier?: unknown): Record<string, unknown> {
  const { command, args, forward } = launch
  const old = isObject(earlier) ? earlier : {}
  const envKey = client === 'opencode' ? 'environment' : 'env'
  const { [FORWARDED]: oldNames, ...oldEnv } = tableAt(old, [envKey])
  const spell = REFERENCES[client]
  const wasOurs = (name: string) => String(oldNames).split(' ').includes(name) && oldEnv[name] === spell?.(name)
  const kept = Object.fromEntries(Object.entries(oldEnv).filter(([name]) => !wasOurs(name)))
  // The entry serves every project, and an earlier install may have been for the servers of another.
  const wanted = new Set([...Object.keys(oldEnv).filter((name) => spell && wasOurs(name)), ...forward])
  const names = [...wanted].filter((name) => !Object.hasOwn(kept, name)).sort()
  const references = spell &&
    names.length > 0 && {
      ...Object.fromEntries(names.map((name) => [name, spell(name)])),
      [FORWARDED]: names.join(' '),
    }
  const ours = {
    ...(client === 'opencode'
      ? { type: 'local', command: [command, ...args] }
      : { ...((client === 'vscode' || client === 'claude-code') && { type: 'stdio' }), command, args }),
    ...(client === 'codex' && { env_vars: [...new Set([old.env_vars ?? [], names].flat())] }),
    [envKey]: { ...kept, ...launch.env, ...references },
  }
  // An empty list of the user's can mean that no tool is allowed.
  const isKept = ([key, value]: [string, unknown]) => !(key in ours && isEmpty(value))
  return Object.fromEntries(Object.entries({ ...old, ...ours }).filter(isKept))
}

/** The command line of an entry in any client's form. */
export function launchIn(value: unknown): string[] {
  const { entry } = translateEntry(value, {})
  return entry?.type === 'stdio' ? [entry.command, ...(entry.args ?? [])] : []
}

export function isGatewayEntry(value: unknown): boolean {
  const { entry } = translateEntry(value, {})
  return entry !== undefined && runsGateway(entry)
}
