// The words after `serve` in a client's entry.
import { parseArgs } from 'node:util'
import type { PlanOptions } from '@mcpmoor/loader'
import { isObject } from '@mcpmoor/raw-json'

const WITH_VALUE = [
  ...['project', 'client', 'servers', 'claude-code-servers', 'channels', 'schema-profile', 'idle-stop'],
  ...['mcp-config', 'settings', 'setting-sources', 'add-dir', 'plugin-dir', 'agent', 'agents', 'debug-file'],
]

/** Each option with its values and the words that spell it. */
function optionsIn(args: string[]) {
  const options = Object.fromEntries(WITH_VALUE.map((name) => [name, { type: 'string' as const }]))
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true })
  const found = tokens.filter((token) => token.kind === 'option')
  return found.map(({ name, value, index, inlineValue }, at) => {
    const words = args.slice(index, found[at + 1]?.index)
    // `--mcp-config` takes several files.
    return { name, words, values: value === undefined ? [] : [value, ...words.slice(inlineValue ? 1 : 2)] }
  })
}

export const hasOption = (args: string[], ...names: string[]): boolean =>
  optionsIn(args).some(({ name }) => names.includes(name))

export const valuesOf = (args: string[], option: string): string[] =>
  optionsIn(args).flatMap(({ name, values }) => (name === option ? values : []))

export const withoutOptions = (args: string[], ...names: string[]): string[] =>
  optionsIn(args).flatMap(({ name, words }) => (names.includes(name) ? [] : words))

/** The items of an option such as `--servers a,b`; `undefined` when it is not given. */
export function listOf(args: string[], option: string): string[] | undefined {
  const items = valuesOf(args, option).flatMap((list) => list.split(',').map((item) => item.trim()))
  return items.length > 0 ? items.filter(Boolean) : undefined
}

/** The words after `serve`, in an entry of any client's form. */
export function serveWords(entry: unknown): string[] {
  const words = (isObject(entry) ? [entry.command, entry.args].flat() : []).filter((word) => typeof word === 'string')
  return words.includes('serve') ? words.slice(words.indexOf('serve') + 1) : []
}

/** The server that an entry serves alone, if `install` wrote it. */
export function servedBy(entry: unknown): string | undefined {
  const words = serveWords(entry)
  return hasOption(words, 'client') && hasOption(words, 'no-prefix') ? valuesOf(words, 'servers')[0] : undefined
}

/** What a gateway with these words loads. */
export const loadingOptions = ({ cwd, env, policyDir }: PlanOptions, args: string[]): PlanOptions => ({
  cwd,
  env,
  policyDir,
  mcpConfig: valuesOf(args, 'mcp-config'),
  strictMcpConfig: hasOption(args, 'strict-mcp-config'),
  settings: valuesOf(args, 'settings').at(-1),
  settingSources: listOf(args, 'setting-sources'),
  pluginDirs: valuesOf(args, 'plugin-dir'),
  agent: valuesOf(args, 'agent').at(-1),
  agents: valuesOf(args, 'agents').at(-1),
})
