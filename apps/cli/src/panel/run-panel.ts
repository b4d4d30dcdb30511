import { changePlan, loadPlan, type Plan, variablesOf, watchPlan } from '@mcpmoor/loader'
import type { Host } from '@mcpmoor/host'
import { type Invocation, withOwn } from '../framework/context.ts'
import { styled, type Text } from '../framework/text.ts'
import { askForLogs, commandHost } from '../servers/command-host.ts'
import { planOptions } from '../servers/plan-options.ts'
import { findServer, sharedServers } from '../servers/use-server.ts'
import { panelAudience } from './audience.ts'
import { compose } from './draw.ts'
import { failureLine } from './failure-line.ts'
import type { Key, Panel, Screen } from './screen.ts'
import { serverList } from './server-list.ts'
import { takeTerminal } from './terminal.ts'

const FRAME_MS = 20
/** For what changes with no event, such as a log on disk. */
const REFRESH_MS = 1000
/** What a shell reports for Ctrl-C, which in raw mode is a key and no signal. */
const INTERRUPTED = 130

/** Runs the panel until the person quits, and returns the exit code. The terminal is restored however it ends. */
export async function runPanel(cli: Invocation): Promise<number> {
  const [target] = cli.args
  const only = target === undefined ? undefined : await findServer(cli, target)
  const options = only?.options ?? planOptions(cli)
  const isShown = ({ name }: { name: string }) => name === only?.server.name
  const shownPart = (plan: Plan) =>
    only ? changePlan(plan, { servers: plan.servers.filter(isShown), waiting: plan.waiting.filter(isShown) }) : plan
  const screens: Screen[] = []
  let message: Text | undefined
  let frame: NodeJS.Timeout | undefined
  let finish: (code: number) => void = () => {}
  const finished = new Promise<number>((resolve) => (finish = resolve))

  const panel: Panel = {
    cli,
    get host() {
      return host
    },
    open(screen) {
      screens.push(screen)
      panel.redraw()
    },
    close(screen) {
      if (!screens.includes(screen)) return
      screens.splice(screens.indexOf(screen), 1)
      screen.onClose?.()
      panel.redraw()
    },
    replace(screen, next) {
      if (!screens.includes(screen)) return
      screens[screens.indexOf(screen)] = next
      screen.onClose?.()
      panel.redraw()
    },
    say(text) {
      message = text
      panel.redraw()
    },
    redraw: () => void (frame ??= setTimeout(draw, FRAME_MS)),
    reload: async () => void (await watcher.refresh()),
    quit: () => finish(0),
    request: (_server, work) => work(),
  }
  // A warning on stderr would tear the screen.
  const out = { ...cli.out, warn: (text: string) => panel.say(styled('yellow', text)) }
  const onScreen = withOwn(cli, { out })
  const hostOptions = { attach: sharedServers(onScreen), live: true, audience: panelAudience(panel) }
  const host: Host = commandHost(onScreen, shownPart(only?.plan ?? (await loadPlan(options))), hostOptions)
  askForLogs(cli, host)
  const report = (error: unknown) => panel.say(failureLine(error))
  const watcher = watchPlan(options, (plan) => host.apply(shownPart(plan)).then(() => startNew(host)), {
    onError: report,
  })
  host.on(() => panel.redraw())
  if (cli.flag('watch')) {
    const { restartOnChanges } = await import('./restart-on-changes.ts')
    const restarted = async (server: string) => {
      for (const screen of [...screens]) await screen.onRestart?.(server, screen === screens.at(-1))
    }
    const watch = restartOnChanges(panel, restarted)
    panel.request = watch.request
    cli.onExit(() => watch.stop())
  }

  function draw() {
    frame = undefined
    const screen = screens.at(-1)
    if (screen) terminal.draw(compose(screen, message, terminal.size()))
  }
  function onKey(key: Key) {
    if (key.name === 'ctrl-c') return finish(INTERRUPTED)
    const screen = screens.at(-1)
    message = undefined
    panel.redraw()
    if (!screen || screen.onKey?.(key)) return
    const binding = screen.bindings().find((binding) => binding.key === key.name)
    void (async () => await binding?.act())()
      .catch(report)
      .finally(() => panel.redraw())
  }

  cli.signal.throwIfAborted()
  const terminal = takeTerminal(cli, { key: onKey, resize: () => panel.redraw(), end: () => finish(0) })
  const ticker = setInterval(() => panel.redraw(), REFRESH_MS)
  // A signal or a crash. What is printed about it has to land on the ordinary screen.
  cli.signal.addEventListener('abort', () => finish(0))
  try {
    panel.open(serverList(panel, () => connectEach(host, (name) => host.reconnect(name))))
    startNew(host)
    return await finished
  } finally {
    terminal.restore()
    clearInterval(ticker)
    watcher.close()
    for (const screen of screens.toReversed()) panel.close(screen)
  }
}

function connectEach(host: Host, connect: (name: string) => Promise<unknown>): void {
  // It fails only for a server that has left the plan while it waited.
  for (const { name, verdict } of host.plan.servers) if (verdict.kind === 'ready') void connect(name).catch(() => {})
}

function startNew(host: Host): void {
  if (variablesOf(host.plan).MCP_DISCOVERY_CACHE === '1') host.start()
  else connectEach(host, async (name) => host.status(name).state.status === 'idle' && host.connect(name))
}
