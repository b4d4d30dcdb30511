// The one source of the checks and types of a settings file. Each error text completes "it must be …".
import { isObject } from '@mcpmoor/raw-json'
import * as z from 'zod/mini'
import { lazily } from './entry.ts'

const TEXTS = 'a list of strings'
const RULES = 'a list of objects, each with one of "serverName", "serverUrl" or "serverCommand" (a list)'

const MCP_RULES = 'a list of rules such as "mcp__github" or "mcp__github__delete_*"'
const LIMITS = 'a list such as [{"calls": 100, "seconds": 60}], where a limit may also name "tools"'
const GROUPS = 'an object of groups, each with any of "servers", "permissions" and "rateLimits"'

const entriesOf = (value: unknown) => (isObject(value) ? Object.entries(value) : [])
const mapValues = <T>(table: unknown, change: (value: unknown) => T): Record<string, T> =>
  Object.fromEntries(entriesOf(table).map(([name, value]) => [name, change(value)]))

function scalars(table: unknown): Record<string, string> {
  const texts = entriesOf(table).filter(([, value]) => value !== null && !isObject(value))
  return Object.fromEntries(texts.map(([name, value]) => [name, String(value)]))
}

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

const schemas = lazily(() => {
  const flag = z.optional(z.boolean('true or false, without quotes'))
  const texts = z.optional(z.array(z.string(TEXTS), TEXTS))
  const filled = z.string().check(z.minLength(1, RULES))
  const namesOneThing = (item: unknown) =>
    entriesOf(item).filter(([key]) => /^server(Name|Command|Url)$/.test(key)).length === 1
  const rule = z.pipe(
    z.custom(namesOneThing, RULES),
    z.union(
      [
        z.object({ serverName: filled }),
        z.object({ serverCommand: z.array(z.string()).check(z.minLength(1, RULES)) }),
        z.object({ serverUrl: filled }),
      ],
      RULES,
    ),
  )
  const rules = z.optional(z.array(rule, RULES))

  // Hooks and plugins are mostly another program's, so what we cannot use in them is passed over in silence.
  const orNothing = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined)
  const hook = z.object({ type: z.literal('command'), command: z.string(), timeout: orNothing(z.number()) })
  const group = z.object({ matcher: orNothing(z.string()), hooks: z.array(orNothing(hook)) })

  const file = z.object({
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
    hooks: orNothing(z.object({ Elicitation: z.array(orNothing(group)) })),
    enabledPlugins: z.optional(z.unknown()),
    pluginConfigs: z.optional(z.unknown()),
  })

  const toSettings = ({ hooks, pluginConfigs, permissions, ...rest }: z.infer<typeof file>) => {
    const { additionalDirectories = [], ...toolRules } = permissions ?? {}
    return {
      ...rest,
      env: scalars(rest.env),
      permissions: toolRules,
      additionalDirectories: [...additionalDirectories, ...(rest.additionalDirectories ?? [])],
      elicitationHooks: (hooks?.Elicitation ?? []).flatMap(({ matcher, hooks: inGroup } = { hooks: [] }) =>
        inGroup
          .filter((one) => one !== undefined)
          .map(({ command, timeout }) => ({
            command,
            ...(matcher && matcher !== '*' ? { matcher } : {}),
            ...(timeout !== undefined && { timeoutMs: timeout * 1000 }),
          })),
      ),
      enabledPlugins: mapValues(rest.enabledPlugins, (on) => !!on && on !== 'false'),
      /** `pluginConfigs[id].options`, by plugin. */
      pluginOptions: mapValues(pluginConfigs, (config) => scalars(isObject(config) && config.options)),
      /** `pluginConfigs[id].mcpServers`, by plugin: the options of each of its bundles. */
      bundleOptions: mapValues(pluginConfigs, (config) => (isObject(config) ? config.mcpServers : undefined)),
    }
  }
  return { rule, settings: z.pipe(file, z.transform(toSettings)) }
})

type Schemas = ReturnType<typeof schemas>

export const settingsSchema = (): Schemas['settings'] => schemas().settings

/** One item of `allowedMcpServers` or `deniedMcpServers`. */
export type ServerRule = z.infer<Schemas['rule']>

/** What holds for the members of one group of a gateway's users. */
export type Group = z.infer<ReturnType<typeof teamSchemas>['group']>

export type RateLimit = z.infer<ReturnType<typeof teamSchemas>['limit']>

export type SettingsFields = z.infer<Schemas['settings']>
