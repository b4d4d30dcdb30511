import { createHash } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import path from 'node:path'
import type { SandboxSettings } from '@mcpmoor/config'
import { McpmoorError, messageOf, redact, withAdvice } from '@mcpmoor/diagnostics'
import { type Transport, TransportError, type TransportEvents } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import {
  type Definition,
  homeOf,
  isCredential,
  isPersonal,
  namedVariables,
  type Plan,
  type StdioLaunch,
  variablesOf,
} from '@mcpmoor/scopes'
import { deferredTransport, failedTransport } from '@mcpmoor/transports/internal'
import { openStdio } from '@mcpmoor/transports/stdio'
import { confine, type Confinement, rulesFor } from './confine.ts'
import { type Denial, denialsIn, explainDenial } from './denials.ts'
import { planFiles } from './files/plan-files.ts'
import { saveDenials } from './saved-denials.ts'

/** How many of the latest denials are named beside a failure. */
const MAX_NAMED = 3
const MAX_LOGGED = 1000
const MAX_FAILURE_TEXT = 10_000

export interface SandboxOptions {
  /** The latest plan, whose files and programs the server may not change. */
  plan: () => Plan
  /** The folders that the server is told are its roots. It is asked before each message, and a new list renews the rules. */
  roots: () => string[]
  /** The user whose process this is, unless that is the one who runs the host. */
  principal?: string
  /** Hears what was denied before a request failed. */
  onWarning?: (message: string) => void
}

/** The folder that a sandboxed server has as its HOME. A project's server has one for that project. */
export function dataFolder({ folders }: Plan, { name, scope }: Definition, principal?: string): string {
  const project = ['user', 'managed', 'plugin'].includes(scope) ? null : folders.root
  const digest = createHash('sha256').update(JSON.stringify([name, scope, project, principal ?? null]))
  return path.join(
    folders.state,
    'sandbox',
    `${name.replace(/[^\w-]/g, '_').slice(0, 40)}-${digest.digest('hex').slice(0, 16)}`,
  )
}

export const writtenSettings = ({ entry }: Definition): SandboxSettings =>
  entry.type === 'stdio' && typeof entry.sandbox === 'object' ? entry.sandbox : {}

/** The user's credentials that the launch would inherit, though its entry does not name them and none was granted. */
function inheritedCredentials(plan: Plan, server: Definition, { env, ownEnv }: StdioLaunch): string[] {
  const wanted = [...Object.keys(ownEnv), ...namedVariables(server), ...(server.granted ?? [])]
  return Object.keys(env).filter((name) => !wanted.includes(name) && isCredential(plan, name))
}

async function start(
  server: Definition,
  launch: StdioLaunch,
  options: SandboxOptions,
  events: TransportEvents,
): Promise<Transport> {
  const [plan, settings] = [options.plan(), launch.sandbox ?? {}]
  const withheld = inheritedCredentials(plan, server, launch)
  const command = {
    ...launch,
    env: Object.fromEntries(Object.entries(launch.env).filter(([name]) => !withheld.includes(name))),
  }
  const home = dataFolder(plan, server, options.principal)
  const namesHome = isPersonal(plan, server) && JSON.stringify(server.entry).includes('${MCPMOOR_USER_HOME')
  const own = [server.plugin?.data, namesHome ? homeOf(plan, server) : undefined].filter((one) => one !== undefined)
  for (const folder of [home, ...own]) mkdirSync(folder, { recursive: true, mode: 0o700 })
  let roots = options.roots()
  const code = server.plugin ? [server.plugin.root] : []
  const confinement = (): Confinement => ({
    ...planFiles(options.plan()),
    settings,
    roots,
    project: [plan.folders.top, ...plan.roots],
    home,
    own,
    code,
    isPublishers: server.entry.addedFrom !== undefined,
    userEnv: variablesOf(plan),
    folders: plan.folders,
  })

  const logged = new Set<string>()
  let latest: Denial[] = []
  let saving = Promise.resolve()
  function explained(denial: Denial) {
    const { message, hint } = explainDenial(denial, writtenSettings(server))
    return { message: redact(message, launch.secrets), hint: redact(hint, launch.secrets) }
  }
  const lineOf = (denial: Denial) => withAdvice(explained(denial).message, explained(denial))
  function note(denial: Denial): void {
    latest = [...latest.filter(({ target }) => target !== denial.target), denial].slice(-MAX_NAMED)
    if (logged.size < MAX_LOGGED && logged.size < logged.add(denial.target).size)
      events.log?.(`mcpmoor: ${lineOf(denial)}`)
  }
  const sandbox = await confine(command, confinement(), note)

  /** What may have caused a failure. It is kept for `doctor`. */
  function causesOf(failure: string): string[] {
    const text = failure.slice(0, MAX_FAILURE_TEXT).replaceAll('\\n', '\n')
    const shown = denialsIn(text, settings, () => rulesFor(command, confinement()).rules, withheld)
    shown.forEach(note)
    const named = latest.filter((denial) => shown.includes(denial) || text.includes(denial.target.replace(/:\d+$/, '')))
    const causes = named.length > 0 ? named : latest
    latest = []
    if (causes.length > 0)
      saving = saving.then(() => saveDenials(home, writtenSettings(server), causes.map(explained))).catch(ignore)
    return causes.map(lineOf)
  }

  let isClosed = false
  const transport = openStdio(
    { ...sandbox.target, secrets: launch.secrets },
    {
      log: (line) => events.log?.(line),
      message(message) {
        const { error, result } = message.value as { error?: unknown; result?: { isError?: unknown } }
        // The supervisor's report was sent first, but may be read second.
        if (error || result?.isError)
          setImmediate(() => causesOf(message.text).forEach((cause) => options.onWarning?.(cause)))
        else if (result) latest = []
        events.message(message)
      },
      closed(error) {
        sandbox.close()
        const hint = sandbox.setupHint() ?? (causesOf(error.message).join('; ') || error.hint)
        void saving.then(
          () => isClosed || events.closed(new TransportError(error.failure, error.message, { ...error.details, hint })),
        )
      },
    },
  )

  /** Messages wait, in their order, while the sandbox takes a change. */
  let updating: Promise<void> | undefined
  return {
    ...transport,
    send(text, sendOptions) {
      const earlier = roots
      roots = options.roots()
      const update = sandbox.update(roots === earlier ? undefined : rulesFor(command, confinement()).rules)
      if (update) updating = update
      return updating ? updating.then(() => transport.send(text, sendOptions)) : transport.send(text, sendOptions)
    },
    async close() {
      isClosed = true
      await transport.close()
      sandbox.close()
      await saving
    },
  }
}

/** Starts a server in its sandbox, or not at all. Every failure, even to start, arrives through `events.closed`. */
export function openSandboxed(
  server: Definition,
  launch: StdioLaunch,
  options: SandboxOptions,
  events: TransportEvents,
): Transport {
  return deferredTransport(
    start(server, launch, options, events).catch((error: unknown) => {
      const hint = error instanceof McpmoorError ? error.hint : undefined
      return failedTransport(
        Promise.resolve(new TransportError('unusable', messageOf(error), { hint, unsent: true })),
        events,
      )
    }),
  )
}
