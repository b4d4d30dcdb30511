// What the user adds to a publisher's entry: variables, headers, OAuth settings and more arguments.
import type { Entry } from '@mcpmoor/config'
import type { Source } from '@mcpmoor/registry'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { headersOf, oauthOf, variablesOf } from '../servers/entry-from-options.ts'
import { type ExtractedSecrets, extractSecrets } from '../sign-in/entry-secrets.ts'
import type { Given } from './answers.ts'

const LOCAL_OPTIONS = ['no-sandbox', 'allow-write', 'allow-domain', 'no-network']
const REMOTE_OPTIONS = ['client-id', 'client-secret', 'callback-port']

/** A source without the templates, such as `Bearer {token}`, of the headers and variables that the user gives whole. */
export function withoutGiven<T extends Source>(cli: Invocation, source: T): T {
  const names = Object.keys({ ...variablesOf(cli), ...headersOf(cli) }).map((name) => name.toLowerCase())
  const isLeft = (field: { name?: string; value?: string }) =>
    !field.value || !names.includes(field.name?.toLowerCase() ?? '')
  return source.kind === 'remote'
    ? { ...source, remote: { ...source.remote, headers: source.remote.headers?.filter(isLeft) } }
    : {
        ...source,
        package: { ...source.package, environmentVariables: source.package.environmentVariables?.filter(isLeft) },
      }
}

/** The entry with the user's additions, and all of its secrets. Those in the additions are found as in any other `add`. */
export async function withAdditions(
  cli: Invocation,
  { name, entry, secrets }: { name: string; entry: Entry; secrets: Map<string, string> },
  { env, headers, args, isContainer }: Given & { args: string[]; isContainer: boolean },
): Promise<ExtractedSecrets> {
  const isLocal = entry.type === 'stdio'
  const stray = (isLocal ? REMOTE_OPTIONS : LOCAL_OPTIONS).find((option) => cli.flag(option))
  const [key] = Object.keys(isLocal ? headers : env)
  const what = stray ? `--${stray}` : key ? `${isLocal ? '-H' : '-e'} ${key}` : !isLocal && args[0] && 'an argument'
  if (what) throw usage(`${what} is not for this server, which is ${isLocal ? 'local' : 'remote'}`)

  const additions: Entry = isLocal
    ? { type: 'stdio', command: entry.command, args, env }
    : { type: entry.type, url: '', headers, ...oauthOf(cli) }
  const extracted = await extractSecrets(cli, { name, entry: additions }, { beside: secrets })
  const own = extracted.entry
  const whole = { ...extracted, secrets: new Map([...secrets, ...extracted.secrets]) }
  if (entry.type === 'stdio' && own.type === 'stdio') {
    // A container gets only the variables that are named after `run`.
    const passed = isContainer ? Object.keys(env).flatMap((variable) => ['-e', variable]) : []
    const words = [...(entry.args ?? []).toSpliced(1, 0, ...passed), ...(own.args ?? [])]
    return { ...whole, entry: { ...entry, args: words, env: { ...entry.env, ...own.env } } }
  }
  if (entry.type === 'stdio' || own.type === 'stdio') return whole
  const all = { ...entry.headers, ...own.headers }
  return {
    ...whole,
    entry: { ...entry, ...(Object.keys(all).length > 0 && { headers: all }), ...(own.oauth && { oauth: own.oauth }) },
  }
}
