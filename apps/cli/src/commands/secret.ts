import { checkSecretName, listSecrets, removeSecret, type SecretUse, setSecret } from '@mcpmoor/credentials'
import { canAsk, type Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { readText } from '../framework/read-input.ts'
import { openStore } from '../servers/open-store.ts'
import { commandPlan } from '../servers/plan-options.ts'
import { findServer } from '../servers/use-server.ts'

function remark({ name, use }: SecretUse): string | undefined {
  if (use === 'unused') return `the entry has no \${${name}} that it can fill`
  return use === 'overridden' ? `${name} is set in the environment, which is used in its place` : undefined
}

async function readValue(cli: Invocation, variable: string): Promise<string> {
  if (canAsk(cli)) {
    const { questions } = await import('../terminal/questions.ts')
    return questions(cli).password(`Value of ${variable}`)
  }
  if (cli.stdin.isTTY) throw usage('The value cannot be asked for', 'pipe it in')
  return (await readText(cli, '-')).replace(/(\r?\n){1,8}$/, '')
}

export async function run(cli: Invocation): Promise<void> {
  const [action, target = '', variable] = cli.args
  if (variable !== undefined) checkSecretName(variable)
  const loaded = await commandPlan(cli)
  // That the variable is missing is why this command is run.
  loaded.diagnostics = loaded.diagnostics.filter(({ code }) => code !== 'missing-variable')
  const { plan, server } = await findServer(cli, target, loaded)
  const { name } = server
  const store = (await openStore(cli))?.stores.credentials

  if (action === 'list') {
    const secrets = (await listSecrets(plan, server, store)).filter(
      (secret) => secret.name === (variable ?? secret.name),
    )
    if (secrets.length === 0) cli.out.tip(`No secrets are stored for "${name}"`)
    const lines = secrets.map((secret) => (remark(secret) ? `${secret.name}  (${remark(secret)})` : secret.name))
    return cli.out.result({ server: name, secrets }, lines)
  }
  if (variable === undefined) throw usage('VAR is missing', `run: mcpmoor secret ${action} ${name} VAR`)
  if (action === 'remove') {
    const { warning } = await removeSecret(plan, server, variable, store)
    cli.out.result({ server: name, name: variable }, [`Removed the secret ${variable} of "${name}"`])
    if (warning) cli.out.warn(warning)
    return
  }
  const stored = await setSecret(plan, server, variable, await readValue(cli, variable), store)
  cli.out.result({ server: name, ...stored }, [`Stored ${variable} for "${name}"`])
  const warning = remark(stored)
  if (warning) cli.out.warn(warning)
}
