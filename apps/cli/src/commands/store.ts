import { McpmoorError } from '@mcpmoor/diagnostics'
import { locate } from '@mcpmoor/store'
import type { ValkeyStore } from '@mcpmoor/store-valkey'
import { systemKeychain } from '@mcpmoor/store/credentials'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { openStore } from '../servers/open-store.ts'

async function copy(cli: Invocation, store: ValkeyStore): Promise<void> {
  const { state, cache } = locate({ env: cli.env, cwd: cli.cwd })
  const keychain = /^(off|0|false|no)$/i.test(cli.env.MCPMOOR_KEYCHAIN ?? '') ? undefined : systemKeychain()
  const copied = await cli.out.progress.during('Copying', store.copyFiles({ state, cache, keychain }))
  const { credentials, tools, lists, kept, problems } = copied
  cli.out.result(copied, [
    `Copied from ${state}: credentials ${credentials}, records of tools ${tools}, cached lists ${lists}`,
    ...(kept > 0 ? [`Left as they were, since the store had them: ${kept}`] : []),
  ])
  if (credentials > 0)
    cli.out.note('Do not go on using these files: a provider ends a sign-in that is renewed from two places')
  for (const problem of problems) cli.out.warn(problem)
  if (problems.length > 0)
    throw new McpmoorError('damaged-state', 'not everything was copied', { hint: 'mend that, and copy again' })
}

async function rotate(cli: Invocation, store: ValkeyStore): Promise<void> {
  const rotation = await cli.out.progress.during('Encrypting', store.rotateKey())
  cli.out.result(rotation, [
    `Values encrypted anew: ${rotation.values}`,
    'The store now needs only the first key in MCPMOOR_STORE_KEY. Backups from before need the old one',
  ])
  if (rotation.damaged > 0) cli.out.warn(`values that are damaged, and were left as they are: ${rotation.damaged}`)
}

export async function run(cli: Invocation): Promise<void> {
  const store = await openStore(cli)
  if (!store) throw usage('--store is missing', 'such as --store redis://valkey:6379')
  return (cli.args[0] === 'copy' ? copy : rotate)(cli, store)
}
