import { randomUUID } from 'node:crypto'
import { isSecretName } from '@mcpmoor/config/internal'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { accountKey } from '@mcpmoor/oauth'
import {
  bearerKey,
  changePlan,
  type Definition,
  isPersonal,
  type Launch,
  type Plan,
  type PlannedServer,
  resolveLaunch,
  userValueFault,
  userVariables,
  variablesOf,
} from '@mcpmoor/scopes'
import { type CredentialStore, hashKey } from '@mcpmoor/store/credentials'
import { explained, type ServerStore, serverStore } from './server-store.ts'

const SECRET_PREFIX = 'secret-'

/** Windows allows a variable half of this, and servers allow a header less. */
const MAX_SECRET_BYTES = 64 * 1024

/** The launch with `variable` left open, and by default other secrets too, since they come and go. */
function launchWithout(plan: Plan, server: Definition, variable: string, isLeftOpen = isSecretName): Launch {
  const kept = Object.entries(variablesOf(plan)).filter(([name]) => name !== variable && !isLeftOpen(name))
  return resolveLaunch(changePlan(plan, { variables: Object.fromEntries(kept) }), server)
}

/** A variable with a name like a secret's, such as `AUTH_SERVER`, may still choose the program or the host. */
const placesOf = (launch: Launch) => [...(launch.type === 'stdio' ? [launch.command] : []), ...hostsOf(launch)]

function hostsOf(launch: Launch): string[] {
  const words = launch.type === 'stdio' ? launch.args : [launch.url]
  const urls = words.flatMap((word) => word.match(/\w+:\/\/\S+/g) ?? []).filter((url) => URL.canParse(url))
  return urls.map((url) => new URL(url).host)
}

/** Holds the expanded endpoint, so a variable that moves the server leaves the secret behind. */
function idOf(plan: Plan, server: Definition, variable: string): string {
  if (isPersonal(plan, server)) return SECRET_PREFIX + hashKey(variable, hostsOf(resolveLaunch(plan, server)))
  const launch = launchWithout(plan, server, variable)
  // A plugin's folder changes with each of its versions.
  const lasting = (word: string) => (server.plugin ? word.replaceAll(server.plugin.root, '') : word)
  const endpoint =
    launch.type === 'stdio' ? [launch.command, ...launch.args].map(lasting) : accountKey({ name: '', url: launch.url })
  return (
    SECRET_PREFIX +
    hashKey(variable, endpoint, placesOf(launchWithout(plan, server, variable, () => false)).map(lasting))
  )
}

/** Why the user of a plan may not give this value. It is asked on reading too, since the entry may have changed. */
function refusedValue(plan: Plan, server: Definition, name: string, value: string): string | undefined {
  if (!isPersonal(plan, server)) return undefined
  const variable = [...userVariables(plan, server), bearerKey(plan, server)].find((one) => one?.name === name)
  return variable ? userValueFault(variable, value) : `"${server.name}" takes no ${name} from its users`
}

export async function readSecrets(plan: Plan, server: Definition, { store, group }: ServerStore, names: string[]) {
  const found: [string, string][] = []
  for (const name of names.length > 0 && (await store.list(group)).length > 0 ? names : []) {
    const item = await explained(server.name, () => store.get(group, idOf(plan, server, name)))
    if (item?.secret !== undefined && !refusedValue(plan, server, name, item.secret)) found.push([name, item.secret])
  }
  return Object.fromEntries(found)
}

export interface SecretUse {
  name: string
  /** `unused`: the entry has no plain `${NAME}` that it could fill. `overridden`: the environment sets the variable. */
  use: 'used' | 'unused' | 'overridden'
}

function useOf(plan: Plan, server: Definition, name: string): SecretUse {
  if (!launchWithout(plan, server, name).missing.includes(name)) return { name, use: 'unused' }
  return { name, use: Object.hasOwn(variablesOf(plan), name) ? 'overridden' : 'used' }
}

export function checkSecretName(name: string): void {
  if (/^[A-Za-z_]\w*$/.test(name)) return
  // It is not quoted: `NAME=value` is the usual mistake.
  throw new McpmoorError('usage', 'The name of a secret holds only letters, digits and _, and starts with no digit', {
    hint: 'give the name alone; the value is asked for, or read from stdin',
  })
}

/** Keeps a value for `${name}` in this server's entry, for as long as its endpoint stays the same. */
export async function setSecret(
  plan: Plan,
  server: Definition,
  name: string,
  secret: string,
  given?: CredentialStore,
): Promise<SecretUse> {
  checkSecretName(name)
  if (secret.trim() === '' || secret.includes('\0')) {
    throw new McpmoorError(
      'usage',
      `The value for ${name} ${secret.includes('\0') ? 'holds a NUL' : 'is empty'}; nothing was stored`,
    )
  }
  if (Buffer.byteLength(secret) > MAX_SECRET_BYTES) {
    throw new McpmoorError('limit-exceeded', `The value for ${name} is larger than 64 KiB; nothing was stored`)
  }
  const refused = refusedValue(plan, server, name, secret)
  if (refused) throw new McpmoorError('usage', `${refused}; nothing was stored`)
  const [{ store, group }, id] = [serverStore(plan, server, given), idOf(plan, server, name)]
  const write = () => store.set(group, id, { label: { name }, version: randomUUID(), secret })
  await explained(server.name, () => store.withLock(group, id, write))
  return useOf(plan, server, name)
}

/** The secrets that are stored for this server at its present endpoint. It opens no keychain. */
export function listSecrets(plan: Plan, server: Definition, given?: CredentialStore): Promise<SecretUse[]> {
  const { store, group } = serverStore(plan, server, given)
  return explained(server.name, async () => {
    const uses: SecretUse[] = []
    for (const id of (await store.list(group)).filter((id) => id.startsWith(SECRET_PREFIX))) {
      const name = String((await store.get(group, id, { labelOnly: true }))?.label.name)
      if (id === idOf(plan, server, name)) uses.push(useOf(plan, server, name))
    }
    return uses.sort((a, b) => (a.name < b.name ? -1 : 1))
  })
}

export async function removeSecret(
  plan: Plan,
  server: Definition,
  name: string,
  given?: CredentialStore,
): Promise<{ warning?: string }> {
  checkSecretName(name)
  const [{ store, group }, id] = [serverStore(plan, server, given), idOf(plan, server, name)]
  if (!(await store.list(group)).includes(id)) {
    throw new McpmoorError('usage', `No secret ${name} is stored for "${server.name}"`, {
      server: server.name,
      hint: 'look at which secrets it has',
      remedy: { action: 'list-secrets', server: server.name },
    })
  }
  return { warning: await store.withLock(group, id, () => store.delete(group, id)) }
}

/** The variables that an entry needs, and that neither the environment nor a stored secret supplies. */
export async function unfilledVariables(plan: Plan, server: PlannedServer): Promise<string[]> {
  const { missing } = resolveLaunch(plan, server)
  // A store that cannot be read fills nothing, and says so itself on connecting.
  const stored = missing.length > 0 ? await listSecrets(plan, server).catch(() => []) : []
  return missing.filter((name) => !stored.some((secret) => secret.name === name))
}
