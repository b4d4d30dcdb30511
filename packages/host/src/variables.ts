import type { Entry } from '@mcpmoor/config'
import { McpmoorError } from '@mcpmoor/diagnostics'

export type Variables = Readonly<Record<string, string>>

/** A variable that holds a whole number. An empty one counts as unset. */
export function numberSetting(variables: Variables, name: string): number | undefined {
  const text = variables[name]?.trim()
  if (!text) return undefined
  if (/^\d+$/.test(text)) return Number(text)
  throw new McpmoorError('invalid-config', `${name} is not a whole number`, { hint: 'use digits only, or unset it' })
}

/** A variable that switches something on or off. */
export function switchSetting(variables: Variables, name: string): boolean | undefined {
  const text = variables[name]?.trim().toLowerCase()
  return text ? !['0', 'false', 'no', 'off'].includes(text) : undefined
}

function choiceSetting(variables: Variables, name: string, choices: string[]): string | undefined {
  const text = variables[name]?.trim().toLowerCase()
  if (!text || choices.includes(text)) return text || undefined
  throw new McpmoorError('invalid-config', `${name} has an unknown value`, { hint: `use ${choices.join(' or ')}` })
}

/** The setting, as it is written, that rules out revision 2026-07-28. */
export function legacySetting(variables: Variables): string | undefined {
  const generation = choiceSetting(variables, 'MCP_SDK_GENERATION', ['v1', 'v2'])
  if (negotiationIn(variables) === 'legacy') return 'MCP_PROTOCOL_NEGOTIATION=legacy'
  return generation === 'v1' ? 'MCP_SDK_GENERATION=v1' : undefined
}

const negotiationIn = (variables: Variables) => choiceSetting(variables, 'MCP_PROTOCOL_NEGOTIATION', ['auto', 'legacy'])

/** Whether a server is asked for revision 2026-07-28 before `initialize`. */
export function asksModern(entry: Entry | undefined, variables: Variables): boolean {
  if (legacySetting(variables)) return false
  return entry?.type === 'http' || (entry?.type === 'stdio' && negotiationIn(variables) === 'auto')
}
