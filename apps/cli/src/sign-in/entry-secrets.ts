import { type Entry, literalSecrets } from '@mcpmoor/config'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { type Added, type AddRequest, addServer, definitionsIn } from '@mcpmoor/loader'
import { hintOf } from '../display/remedy.ts'
import { canAsk, type Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { commandPlan, planOptions } from '../servers/plan-options.ts'
import { readClientSecret } from './client-secret.ts'
import { storableSecrets, withReferences } from './secret-references.ts'

/** An entry to write, and what goes to the credential store in place of the file. */
export interface ExtractedSecrets {
  entry: Entry
  /** Whether a literal secret may go into a shared file. */
  allowSecrets: boolean
  clientSecret?: string
  secrets: Map<string, string>
}

/** Other clients keep the client secret in the entry. Here it never reaches a configuration file. */
function withoutClientSecret(entry: Entry): { entry: Entry; clientSecret?: string } {
  if (entry.type === 'stdio' || !entry.oauth) return { entry }
  const { clientSecret, ...oauth } = entry.oauth as typeof entry.oauth & { clientSecret?: unknown }
  const isLiteral = typeof clientSecret === 'string' && clientSecret !== '' && !clientSecret.includes('${')
  if (!isLiteral) return { entry }
  if (oauth.clientId !== undefined) return { entry: { ...entry, oauth }, clientSecret }
  throw usage(
    'The entry has an "oauth.clientSecret" but no "oauth.clientId"',
    'add the ID of the client that the secret belongs to',
  )
}

async function askAboutLiterals(cli: Invocation, entry: Entry, shared: boolean): Promise<'store' | 'write'> {
  const { questions } = await import('../terminal/questions.ts')
  const fields = literalSecrets(entry).join(', ')
  if (storableSecrets(entry).length === 0) {
    const agreed = await questions(cli).confirm(
      `${fields} looks like a secret. Write it to the shared .mcp.json anyway?`,
    )
    return agreed ? 'write' : 'store'
  }
  return questions(cli).select(`${fields} looks like a secret. Where should it go?`, [
    {
      value: 'store',
      label: "Into mcpmoor's secret store, with a reference in the file (Claude Code cannot read it there)",
    },
    { value: 'write', label: shared ? 'Into the shared .mcp.json, as it is' : 'Into the configuration file, as it is' },
  ])
}

/**
 * Decides, by flags or by asking, which secrets of a new entry are kept out of its file. For a part of an entry, `beside`
 * has the secrets of the rest, and nobody is asked.
 */
export async function extractSecrets(
  cli: Invocation,
  request: AddRequest,
  { beside }: { beside?: ReadonlyMap<string, string> } = {},
): Promise<ExtractedSecrets> {
  const { entry, clientSecret: inEntry } = withoutClientSecret(request.entry)
  const shared = request.scope === 'project'
  let choice = cli.flag('store-secrets') ? 'store' : cli.flag('allow-secrets') ? 'write' : undefined
  if (beside) choice ??= 'store'
  const asks = !choice && (shared ? literalSecrets(entry) : storableSecrets(entry)).length > 0 && canAsk(cli)
  // Nobody should type a secret for an entry that is then refused.
  if (!beside && (asks || cli.flag('client-secret')))
    await addServer(planOptions(cli), { ...request, allowSecrets: true, dryRun: true })

  const clientSecret = cli.flag('client-secret') ? await readClientSecret(cli, entry) : inEntry
  if (asks) choice = await askAboutLiterals(cli, entry, shared)
  const allowSecrets = choice === 'write' || cli.flag('allow-secrets')
  if (choice !== 'store') return { entry, secrets: new Map(), clientSecret, allowSecrets }
  const isSet = (variable: string) => variable in cli.env || beside?.has(variable) === true
  return { ...withReferences(request.name, entry, isSet), clientSecret, allowSecrets }
}

/** Stores what was kept out of an entry that has just been written. Gives the variables that now have a value. */
export async function storeSecrets(cli: Invocation, added: Added, { clientSecret, secrets }: ExtractedSecrets) {
  if (clientSecret === undefined && secrets.size === 0 && !added.replaced) return { variables: [], lines: [] }
  const { listSecrets, setClientSecret, setSecret } = await import('@mcpmoor/credentials')
  const { name, scope, file } = added
  const plan = await commandPlan(cli)
  const server =
    definitionsIn(plan).find((one) => one.name === name && one.scope === scope && one.file === file) ?? added
  try {
    for (const [variable, value] of secrets) await setSecret(plan, server, variable, value)
    if (clientSecret !== undefined) await setClientSecret(plan, server, clientSecret)
  } catch (error) {
    if (!(error instanceof McpmoorError)) throw error
    const hint = `${hintOf(error) ?? 'mend that'}; then add it again with --replace`
    throw new McpmoorError(error.code, `"${name}" was added, but its secret was not stored: ${error.message}`, { hint })
  }
  const lines = [
    ...(secrets.size > 0 ? [`Stored as secrets: ${[...secrets.keys()].join(', ')}`] : []),
    ...(clientSecret === undefined ? [] : ['Stored the client secret']),
  ]
  return { variables: (await listSecrets(plan, server).catch(() => [])).map((secret) => secret.name), lines }
}
