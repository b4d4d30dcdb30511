import { literalSecrets } from '@mcpmoor/config'
import { oneLine, shellWord } from '@mcpmoor/diagnostics'
import { approve, loadPlan, type PlanOptions, shownServer } from '@mcpmoor/loader'
import { type Definition, namedVariables } from '@mcpmoor/scopes'
import { definitionJson, entryLines } from '../display/entry.ts'
import { canAsk, type Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { styled, type Text } from '../framework/text.ts'
import { warnOfClaudeCode } from '../lock/claude-code-warning.ts'
import { updateAgents } from '../servers/keep-in-step.ts'
import { planOptions } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<void> {
  const options = planOptions(cli)
  const isNamed = cli.args.length > 0
  const env = cli.values('env')
  if (env.length > 0 && !isNamed)
    throw usage('--env needs the name of a server', 'run: mcpmoor approve NAME --env VARIABLE')
  const subjects = isNamed ? cli.args : await chooseAmongPending(cli, options)
  const { servers, file } =
    subjects.length > 0 ? await approve(options, subjects, { env }) : { servers: [], file: undefined }
  const approved = servers.map((server) => ({
    ...definitionJson(server),
    entry: shownServer(server).entry,
    variables: namedVariables(server),
    granted: server.granted,
  }))
  const names = servers.map(({ name }) => name)
  const agents = await updateAgents(cli, names)
  await warnOfClaudeCode(cli, names)
  cli.out.result({ approved, file }, [
    ...(isNamed ? servers.flatMap(whatWillRun) : []),
    file ? oneLine(`Approved ${names.map((name) => `"${name}"`).join(', ')}`) : 'Nothing was approved',
    ...(file ? [`File changed: ${file}`] : []),
    ...agents,
  ])
}

export function whatWillRun(server: Definition): Text[] {
  const masked = literalSecrets(server.entry, { wary: true })
  const note = oneLine(`What may be a secret is masked in ${masked.join(', ')}; the file has it in full.`)
  return [
    styled('bold', `${oneLine(server.name)}:`),
    ...entryLines(server),
    ...(masked.length > 0 ? [['  ', styled('yellow', note)]] : []),
  ]
}

/** The definitions themselves are returned, so that an edit made while the question is open is not approved unseen. */
async function chooseAmongPending(cli: Invocation, options: PlanOptions): Promise<Definition[]> {
  const { servers, waiting } = await loadPlan(options)
  const pending = [...servers, ...waiting].filter(({ verdict }) => verdict.kind === 'pending')
  if (pending.length === 0) {
    cli.out.note('No server is waiting for approval.')
    return []
  }
  if (!canAsk(cli)) {
    cli.out.note(...pending.flatMap(whatWillRun))
    throw usage(
      'there is no terminal to ask on',
      oneLine(`name the servers: mcpmoor approve ${pending.map(({ name }) => shellWord(name)).join(' ')}`),
    )
  }
  const ask = (await import('../terminal/questions.ts')).questions(cli)
  const chosen: Definition[] = []
  for (const server of pending) {
    cli.out.note(...whatWillRun(server))
    if (await ask.confirm(`Let "${server.name}" run?`)) chosen.push(server)
  }
  return chosen
}
