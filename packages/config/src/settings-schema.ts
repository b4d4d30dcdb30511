// The one source of the checks of a settings file, and of the types of what is checked. Each error text completes "it must be …".
import { isObject } from '@mcpmoor/raw-json'
import * as z from 'zod/mini'
import { lazily } from './entry.ts'

const TEXTS = 'a list of strings'
const RULES = 'a list of objects, each with one of "serverName", "serverUrl" or "serverCommand" (a list)'

const MCP_RULES = 'a list of rules such as "mcp__github" or "mcp__github__delete_*"'
const LIMITS = 'a list such as [{"calls": 100, "seconds": 60}], where a limit may also name "tools"'
const GROUPS = 'an object of groups, each with any of "servers", "permissions" and "rateLimits"'

/** A misspelt field would drop a restriction, so these take no field that they do not know. */
const teamSchemas = lazily(() => {
  const mcpRule = z.string(MCP_RULES).check(z.regex(/^\s*(mcp__|\*)/, MCP_RULES))
  const mcpRules = z.optional(z.array(mcpRule, MCP_RULES))
  const limit = z.strictObject(
    {
      calls: z.int(LIMITS).check(z.gte(1, LIMITS)),
      seconds: z.number(LIMITS).check(z.gt(0, LIMITS)),
      /** A rule. Each tool that it matches has a count of its own. Without it, all of a user's calls count as one. */
      tools: z.optional(mcpRule),
    },
    LIMITS,
  )
  const limits = z.array(limit, LIMITS)
  const group = z.strictObject(
    {
      servers: z.optional(z.array(z.string(TEXTS), TEXTS)),
      permissions: z.optional(
        z.strictObject({ allow: mcpRules, ask: mcpRules, deny: mcpRules }, 'an object of "allow", "ask" and "deny"'),
      ),
      rateLimits: z.optional(limits),
    },
    GROUPS,
  )
  return { limit, limits, group, groups: z.record(z.string(), group, GROUPS) }
})

function ruleSchema() {
  const filled = z.string().check(z.minLength(1, RULES))
  const namesOneThing = (item: unknown) =>
    isObject(item) && ['serverName', 'serverCommand', 'serverUrl'].filter((key) => key in item).length === 1
  const forms = [
    z.object({ serverName: filled }),
    z.object({ serverCommand: z.array(z.string()).check(z.minLength(1, RULES)) }),
    z.object({ serverUrl: filled }),
  ]
  return z.pipe(z.custom(namesOneThing, RULES), z.union(forms, RULES))
}

export const settingsSchema = lazily(() => {
  const flag = z.optional(z.boolean('true or false, without quotes'))
  const texts = z.optional(z.array(z.string(TEXTS), TEXTS))
  const rules = z.optional(z.array(ruleSchema(), RULES))
  return z.object({
    permissions: z.optional(
      z.object({ allow: texts, ask: texts, deny: texts, additionalDirectories: texts }, 'an object'),
    ),
    env: z.optional(z.custom(isObject, 'an object of strings')),
    enabledMcpjsonServers: texts,
    disabledMcpjsonServers: texts,
    allowedMcpServers: rules,
    deniedMcpServers: rules,
    additionalDirectories: texts,
    enableAllProjectMcpServers: flag,
    allowManagedMcpServersOnly: flag,
    allowManagedPermissionRulesOnly: flag,
    allowManagedHooksOnly: flag,
    allowAllClaudeAiMcps: flag,
    disableAllHooks: flag,
    disableClaudeAiConnectors: flag,
    groups: z.optional(z.lazy(() => teamSchemas().groups)),
    groupsClaim: z.optional(z.string('the name of a claim').check(z.minLength(1, 'the name of a claim'))),
    rateLimits: z.optional(z.lazy(() => teamSchemas().limits)),
  })
})

/** One item of `allowedMcpServers` or `deniedMcpServers`. */
export type ServerRule = z.infer<ReturnType<typeof ruleSchema>>

/** What holds for the members of one group of a gateway's users. */
export type Group = z.infer<ReturnType<typeof teamSchemas>['group']>

export type RateLimit = z.infer<ReturnType<typeof teamSchemas>['limit']>

export type CheckedSettings = z.infer<ReturnType<typeof settingsSchema>>
