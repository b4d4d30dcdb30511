import type { RemoteEntry } from '@mcpmoor/config'
import { expand, isCredentialLike, type Lookup } from '@mcpmoor/env'
import { pluginVariables } from './context.ts'
import { isCredential, isForeign, isForUsers, isOwnSecret } from './inherited.ts'
import { isPersonal } from './personal.ts'
import type { Definition, Plan, RemoteLaunch } from './plan.ts'
import { unseal } from './sealed.ts'

const WITHHELD = 'REDACTED'
/** A shorter value, such as `true`, would match parts of a URL by chance. */
const MIN_WITHHELD_LENGTH = 8

/** Whether the server's helper runs only in a trusted folder. */
export const helperNeedsTrust = ({ scope }: Definition): boolean => scope === 'project' || scope === 'local'

function helperFolder({ scope, plugin, agentIn }: Definition, { folders }: Plan): string {
  if (plugin) return plugin.root
  if (scope === 'project' || scope === 'local' || scope === 'flag' || agentIn === 'project') return folders.launch
  return folders.config ?? folders.home ?? folders.launch
}

/** Puts a plugin's folders into a shell command as text, whichever quotes the reference stands in. */
function withFolders(command: string, folders: Record<string, string>, windows: boolean): string {
  let quote = ''
  return command.replace(/\\[\\"']|["']|\$\{(CLAUDE_\w+)\}/g, (token, name?: string) => {
    const value = name && folders[name]
    if (token === quote) quote = ''
    else if (!quote && token.length === 1 && !(windows && token === "'")) quote = token
    if (!value) return token
    if (/^[\w/.@+-]+$/.test(value)) return value
    if (windows) return quote ? value : `"${value}"`
    return `${quote}'${value.replaceAll("'", `'\\''`)}'${quote}`
  })
}

/** How a server's `headersHelper` is run; `undefined` when it has none, or its folder is not trusted. */
export function resolveHelper(
  plan: Plan,
  server: Definition,
  entry: RemoteEntry,
  lookup: Lookup,
): RemoteLaunch['helper'] {
  const { trusted = plan.trusted } = server
  const { variables: table, ignoreCase: windows } = unseal(plan)
  if (!entry.headersHelper?.trim() || (helperNeedsTrust(server) && !trusted)) return undefined

  const isWithheld = (name: string) =>
    isOwnSecret(name) || (isForeign(server) && (isCredentialLike(name) || isCredential(plan, name)))
  const named = entry.headersHelper.match(/(?<=\$\{?|%)\w+/g)
  const isPassed = (name: string) =>
    !isWithheld(name) && (!isPersonal(plan, server) || isForUsers(plan, name) || named?.includes(name))
  const variables = Object.entries(table)
  const url = variables
    .filter(([name, value]) => isWithheld(name) && value.length >= MIN_WITHHELD_LENGTH)
    .reduce(
      (text, [, value]) => text.replaceAll(value, WITHHELD),
      expand(entry.url, (name) => (lookup(name) && isWithheld(name) ? WITHHELD : lookup(name))).text,
    )
  const folders = pluginVariables(server, plan.folders)
  return {
    command: withFolders(entry.headersHelper, folders, windows),
    cwd: helperFolder(server, plan),
    env: {
      ...Object.fromEntries(variables.filter(([name]) => isPassed(name))),
      ...(server.plugin && { CLAUDE_PLUGIN_ROOT: server.plugin.root }),
      CLAUDE_CODE_MCP_SERVER_NAME: server.name,
      CLAUDE_CODE_MCP_SERVER_URL: url,
    },
  }
}
