import type { Client } from './clients.ts'

/** Lists the variables that were passed on by reference, since a client turns one that is not set into text. */
export const FORWARDED = 'MCPMOOR_FORWARDED'

const editorStyle = (name: string) => `\${env:${name}}`
export const REFERENCES: Partial<Record<Client, (name: string) => string>> = {
  cursor: editorStyle,
  vscode: editorStyle,
  windsurf: editorStyle,
  gemini: (name) => `\${${name}}`,
  opencode: (name) => `{env:${name}}`,
}

/** Whether a client's file can name a variable without holding its value. */
export const canForward = (client: Client): boolean => client === 'codex' || client in REFERENCES

/** The environment without the forwarded variables that the client did not have, so defaults and stored secrets apply. */
export function withoutUnset<T extends Readonly<Record<string, string | undefined>>>(env: T): T {
  const forwarded = env[FORWARDED]?.split(' ')
  if (!forwarded) return env
  const isUnset = (name: string, value = '') =>
    forwarded.includes(name) && (value === '' || Object.values(REFERENCES).some((spell) => spell(name) === value))
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isUnset(name, value))) as T
}
