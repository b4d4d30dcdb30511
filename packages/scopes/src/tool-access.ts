import type { RateLimit } from '@mcpmoor/config'
import { glob } from './glob.ts'
import type { Plan, PlannedServer } from './plan.ts'

/** `hidden` and `deny` tools are neither listed nor called; `ask` needs a person's yes on every call. */
export type ToolAccess = 'hidden' | 'deny' | 'ask' | 'allow'

type Test = (text: string) => boolean

const normalised = (name: string) => name.replace(/[^\w-]/g, '_')

// A gateway asks on every call, so each list is compiled once.
const compiled = new WeakMap<readonly string[], Test[]>()

function anyMatch(patterns: readonly string[], compile: (pattern: string) => Test, ...texts: string[]): boolean {
  let tests = compiled.get(patterns)
  if (!tests) compiled.set(patterns, (tests = patterns.map(compile)))
  return tests.some((test) => texts.some(test))
}

const toolPattern = (pattern: string) => glob(pattern, { anyCharacter: true })

/** MCP rules take no `(arguments)`. One that has them restricts the whole tool, rather than nothing. */
function rulePattern(rule: string): Test {
  const name = rule.trim().replace(/\(.*/s, '')
  return glob(name.split('*').map(normalised).join('*'))
}

/** A rule that grants only some arguments cannot be held to them, so it grants nothing. */
const grantPattern = (rule: string): Test => (rule.includes('(') ? () => false : rulePattern(rule))

function ruleNames(server: string, tool: string): string[] {
  const whole = `mcp__${normalised(server)}`
  return [whole, `${whole}__${normalised(tool)}`]
}

/** Whether a `permissions.allow` rule names the tool. `toolAccess` comes first, since `deny` and `ask` win over it. */
export function hasAllowRule(plan: Plan, server: string, tool: string): boolean {
  return anyMatch(plan.permissions.allow, grantPattern, ...ruleNames(server, tool))
}

const limitPatterns = new WeakMap<RateLimit, Test>()

/** The rate limits that a call of this tool counts against. */
export function rateLimitsOf({ rateLimits = [] }: Plan, server: string, tool: string): RateLimit[] {
  return rateLimits.filter((limit) => {
    if (limit.tools === undefined) return true
    let test = limitPatterns.get(limit)
    if (!test) limitPatterns.set(limit, (test = rulePattern(limit.tools)))
    return ruleNames(server, tool).some(test)
  })
}

/** What the entry's own filters, an organisation's controls and the permission rules say about one tool. */
export function toolAccess(plan: Plan, server: PlannedServer | { name: string }, tool: string): ToolAccess {
  const planned = 'entry' in server ? server : plan.servers.find(({ name }) => name === server.name)
  const { includeTools, excludeTools } = planned?.entry ?? {}
  if (includeTools && !anyMatch(includeTools, toolPattern, tool)) return 'hidden'
  if (excludeTools && anyMatch(excludeTools, toolPattern, tool)) return 'hidden'
  const control = planned?.toolControls?.[tool]
  if (control === 'blocked') return 'hidden'

  const { deny, ask } = plan.permissions
  if (deny.length + ask.length > 0) {
    const names = ruleNames(server.name, tool)
    if (anyMatch(deny, rulePattern, ...names)) return 'deny'
    if (anyMatch(ask, rulePattern, ...names)) return 'ask'
  }
  return control === 'ask' ? 'ask' : 'allow'
}
