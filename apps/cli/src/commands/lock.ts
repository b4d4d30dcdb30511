import { setMaxListeners } from 'node:events'
import { existsSync } from 'node:fs'
import { runsGateway } from '@mcpmoor/config/internal'
import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import type { HostEvent, HostStores } from '@mcpmoor/host'
import { type Draft, draftLock, saveDrafts } from '@mcpmoor/host/lock'
import type { Plan, PlannedServer } from '@mcpmoor/loader'
import { lockPlace } from '@mcpmoor/loader/internal'
import { saveLocks, whileSavingEntries } from '@mcpmoor/lock/edit'
import { entryDigest } from '@mcpmoor/lock/file'
import { refusal } from '@mcpmoor/scopes'
import { reportDiagnostics } from '../display/diagnostics.ts'
import { hintOf } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { EXIT, EXIT_CODES, usage } from '../framework/failure.ts'
import type { Text } from '../framework/text.ts'
import { warnOfClaudeCode } from '../lock/claude-code-warning.ts'
import { changeLines, contentsOf, draftJson, unpinnedNote } from '../lock/lock-report.ts'
import { staleLocks } from '../lock/stale-locks.ts'
import { tell } from '../servers/command-host.ts'
import { updateAgents } from '../servers/keep-in-step.ts'
import { openStore } from '../servers/open-store.ts'
import { commandPlan } from '../servers/plan-options.ts'
import { findServer } from '../servers/use-server.ts'

/** How many servers are installed and started at once. */
const AT_ONCE = 4

type Mode = 'lock' | 'check' | 'update'

type Outcome = { server: PlannedServer } & (
  | { status: 'locked' | 'updated' | 'unchanged' | 'differs'; draft: Draft }
  | { status: 'not-locked'; draft?: undefined }
  | { status: 'failed'; error: McpmoorError; draft?: undefined }
)

const isAccepted = ({ status }: Outcome) => status === 'locked' || status === 'updated'

export async function run(cli: Invocation): Promise<number> {
  const [flag, other] = (['check', 'update', 'remove'] as const).filter((name) => cli.flag(name))
  if (other) throw usage(`--${flag} and --${other} cannot be used together`)
  const plan = await commandPlan(cli)
  const named: PlannedServer[] = []
  for (const name of new Set(cli.args)) named.push(await configured(cli, plan, name))
  if (flag === 'remove') return unlock(cli, plan, named)

  const mode = flag ?? 'lock'
  const servers = named.length > 0 ? named : concerned(cli, plan, mode)
  const stores = (await openStore(cli))?.stores
  const outcomes = await examineAll(cli, servers, mode, (server) => examine(cli, plan, server, mode, stores))
  const files = await save(cli, plan, outcomes, stores)
  const stale = named.length > 0 ? new Map<string, string[]>() : staleLocks(plan)
  for (const [file, names] of mode === 'update' ? stale : []) {
    await saveLocks({ file, shared: true }, new Map(names.map((name) => [name, undefined])))
    files.push(file)
  }
  const gone = [...stale.values()].flat()
  const names = outcomes.filter(isAccepted).map(({ server }) => server.name)
  const agents = await updateAgents(cli, names)
  const differs = outcomes.some(({ status }) => status === 'differs' || status === 'not-locked')
  const ok = outcomes.every(({ status }) => status !== 'failed') && !differs && !(mode === 'check' && gone.length > 0)
  const fate = mode === 'update' ? '; its lock is removed' : ', and is still in the lock'

  cli.out.result({ ok, servers: outcomes.map(outcomeJson), stale: gone, files: [...new Set(files)] }, [
    ...outcomes.flatMap(outcomeLines),
    ...gone.map((name) => oneLine(`"${name}" has no entry any more${fate}`)),
    ...[...new Set(files)].map((file) => `File changed: ${file}`),
    ...agents,
  ])
  const failures = outcomes.flatMap((outcome) => (outcome.status === 'failed' ? outcome.error : []))
  for (const error of failures) {
    cli.out.error(error.message)
    cli.out.hint(hintOf(error))
  }
  if (differs || (mode !== 'update' && gone.length > 0))
    cli.out.hint('to accept this, run the command again with --update')
  if (names.length > 0) await warnOfClaudeCode(cli, names)
  const [first] = failures
  // To a check, a lock that does not fit its entry is one more difference.
  if (!first || (mode === 'check' && first.remedy?.action === 'update-lock')) return ok ? EXIT.done : EXIT.failed
  return EXIT_CODES[first.code]
}

/** Saves the accepted locks. An `add` or a `remove` may have changed an entry meanwhile, and then has the last word. */
async function save(cli: Invocation, plan: Plan, outcomes: Outcome[], stores?: HostStores): Promise<string[]> {
  if (!outcomes.some(isAccepted)) return []
  return whileSavingEntries(plan.folders.state, async () => {
    const { servers } = await commandPlan(cli)
    const defined = servers.flatMap((server) => [server, ...server.shadows])
    for (const [index, outcome] of outcomes.entries()) {
      const { server } = outcome
      const now = defined.find((it) => it.name === server.name && it.scope === server.scope && it.file === server.file)
      if (!isAccepted(outcome) || (now && entryDigest(now) === entryDigest(server))) continue
      const message = `the entry of "${server.name}" has changed meanwhile, so its lock was not saved`
      outcomes[index] = {
        server,
        status: 'failed',
        error: new McpmoorError('not-saved', message, { hint: 'try again' }),
      }
    }
    return saveDrafts(plan, outcomes.filter(isAccepted), { stores })
  })
}

async function configured(cli: Invocation, plan: Plan, name: string): Promise<PlannedServer> {
  const { server, plan: holding } = await findServer(cli, name, plan)
  if (holding !== plan) throw usage('only a configured server can be locked', 'see "mcpmoor add"')
  return server
}

/** With no name, `lock` is for every server, and the others for those that are locked or whose project has a lock file. */
function concerned(cli: Invocation, plan: Plan, mode: Mode): PlannedServer[] {
  reportDiagnostics(
    cli,
    plan.diagnostics.filter(({ severity, code }) => severity === 'error' && code !== 'damaged-lock'),
  )
  const servers = plan.servers.filter((server) => {
    const { verdict, entry, lock, lockProblem } = server
    if (lockProblem) return true
    if (!['ready', 'pending'].includes(verdict.kind) || runsGateway(entry)) return false
    return mode === 'lock' || lock !== undefined || existsSync(lockPlace(server, plan.folders).file)
  })
  // A project in which nothing is locked yet fails its check, and is locked by an update.
  const chosen = servers.length > 0 || mode === 'lock' ? servers : concerned(cli, { ...plan, diagnostics: [] }, 'lock')
  if (chosen.length === 0) throw usage('there is no server to lock', 'add one with "mcpmoor add"')
  return chosen
}

async function examine(
  cli: Invocation,
  plan: Plan,
  server: PlannedServer,
  mode: Mode,
  stores?: HostStores,
): Promise<Outcome> {
  if (mode === 'check' && !server.lock && !server.lockProblem) return { server, status: 'not-locked' }
  try {
    if (mode === 'update' && server.entry.addedFrom?.registry) {
      const moved = await (
        await import('../registry/follow-registry.ts')
      ).followRegistry(cli, plan, server, stores?.credentials)
      if (moved) return { ...moved, status: 'updated' }
    }
    // The warnings are about what differs, which is shown in full.
    const onEvent = (event: HostEvent) => event.type !== 'warning' && tell(cli, event)
    const draft = await draftLock(plan, server, { signal: cli.signal, keepPackage: mode !== 'update', onEvent, stores })
    if (!server.lock) return { server, draft, status: 'locked' }
    if (draft.changes.length === 0) return { server, draft, status: 'unchanged' }
    return { server, draft, status: mode === 'update' ? 'updated' : 'differs' }
  } catch (error) {
    if (!(error instanceof McpmoorError) || cli.signal.aborted) throw error
    return { server, status: 'failed', error }
  }
}

async function examineAll(
  cli: Invocation,
  servers: PlannedServer[],
  mode: Mode,
  examineOne: (server: PlannedServer) => Promise<Outcome>,
): Promise<Outcome[]> {
  const outcomes: Outcome[] = []
  const queue = servers.entries()
  const label = () =>
    `${mode === 'check' ? 'Checking' : 'Locking'} ${servers.find((_, at) => !outcomes[at])?.name ?? ''}`
  setMaxListeners(0, cli.signal)
  const work = async () => {
    for (const [index, server] of queue) {
      outcomes[index] = await examineOne(server)
      cli.out.progress.update(label())
    }
  }
  await cli.out.progress.during(label(), Promise.all(Array.from({ length: AT_ONCE }, work)))
  cli.signal.throwIfAborted()
  return outcomes
}

function outcomeJson(outcome: Outcome) {
  const { server, status, draft } = outcome
  const failure = outcome.status === 'failed' ? outcome.error : undefined
  const error = failure && { code: failure.code, message: failure.message, hint: hintOf(failure) }
  return { name: server.name, status, ...(draft && draftJson(server.name, draft)), error }
}

function outcomeLines({ server: { name }, status, draft }: Outcome): Text[] {
  if (!draft) return status === 'not-locked' ? [oneLine(`"${name}" is not locked`)] : []
  const heading = {
    locked: `Locked "${name}": ${contentsOf(draft)}`,
    updated: `Updated "${name}": ${contentsOf(draft)}`,
    unchanged: `"${name}" is as it was locked: ${contentsOf(draft)}`,
    differs: `"${name}" differs from its lock`,
  }[status]
  return [oneLine(heading), ...(status === 'locked' ? [] : changeLines(draft.changes)), ...unpinnedNote(name, draft)]
}

async function unlock(cli: Invocation, plan: Plan, servers: PlannedServer[]): Promise<number> {
  if (servers.length === 0) throw usage('--remove needs the name of a server')
  const unreadable = servers.find(({ lockProblem }) => lockProblem)
  if (unreadable) throw refusal(unreadable.name, unreadable, [])
  const locked = servers.filter(({ lock }) => lock)
  const names = locked.map(({ name }) => name)
  const files = await saveDrafts(
    plan,
    locked.map((server) => ({ server })),
  )
  cli.out.result({ unlocked: names, files }, [
    ...servers.map(({ name, lock }) => oneLine(lock ? `Unlocked "${name}"` : `"${name}" is not locked`)),
    ...files.map((file) => `File changed: ${file}`),
    ...(await updateAgents(cli, names)),
  ])
  return EXIT.done
}
