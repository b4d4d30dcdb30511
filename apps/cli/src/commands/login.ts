import { login } from '@mcpmoor/credentials'
import type { Invocation } from '../framework/context.ts'
import { openStore } from '../servers/open-store.ts'
import { readClientSecret } from '../sign-in/client-secret.ts'
import { serverToSignIn } from '../sign-in/server-to-sign-in.ts'
import { signInPerson } from '../sign-in/sign-in-person.ts'

export async function run(cli: Invocation): Promise<void> {
  const { plan, server } = await serverToSignIn(cli, 'login')
  const { name, entry } = server
  const clientSecret = cli.flag('client-secret') ? await readClientSecret(cli, entry) : undefined
  const store = (await openStore(cli))?.stores.credentials
  const { scopes, expiresAt, renews } = await cli.out.progress.during(
    `Signing in to ${name}`,
    login(plan, server, { ...signInPerson(cli), clientSecret, store }),
  )
  const expires = expiresAt === undefined ? undefined : new Date(expiresAt).toJSON()
  cli.out.result({ name, scopes, expires, renews }, [
    `Signed in to "${name}"${scopes.length > 0 ? ` with the scopes: ${scopes.join(' ')}` : ''}`,
  ])
  if (!renews && expires) cli.out.warn(`the provider gave no refresh token, so this sign-in ends at ${expires}`)
}
