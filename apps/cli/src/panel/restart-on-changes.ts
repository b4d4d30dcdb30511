import { styled } from '../framework/text.ts'
import { FileChanges } from '../watch/file-changes.ts'
import { changeWords } from '../watch/run-on-changes.ts'
import { serverFiles } from '../watch/server-files.ts'
import { failureLine } from './failure-line.ts'
import type { Panel } from './screen.ts'

/**
 * Restarts each server whose files change, and then calls `restarted`. Among several servers, only those whose command
 * names a script or program are watched. `request` is for the panel's own.
 */
export function restartOnChanges(
  panel: Panel,
  restarted: (server: string) => Promise<void>,
): Pick<Panel, 'request'> & { stop(): void } {
  const { host, cli } = panel
  const watches = new Map<string, { text: string; changes: FileChanges; stop: () => void }>()

  async function restart(name: string, files: string[]) {
    const words = changeWords(cli, files)
    panel.say(styled('cyan', `${words}; restarting ${name}`))
    const { state } = await host.reconnect(name)
    // A later edit has restarted it again.
    if (state.status === 'connecting' || state.status === 'idle') return
    panel.say(
      'error' in state ? [`${words}: `, failureLine(state.error)] : styled('green', `${words}; restarted ${name}`),
    )
    await restarted(name)
  }

  function follow() {
    const { plan } = host
    const ready = plan.servers.filter(({ verdict }) => verdict.kind === 'ready')
    const wanted = new Map(ready.map((server) => [server.name, serverFiles(plan, server)]))
    for (const [name, { text, stop }] of watches) {
      if (text === JSON.stringify(wanted.get(name))) continue
      stop()
      watches.delete(name)
    }
    for (const [name, files] of wanted) {
      if (watches.has(name) || (files.named.length === 0 && cli.args.length === 0)) continue
      const changes = new FileChanges(files)
      changes.enter('running')
      const stop = changes.watch((edited) => void restart(name, edited).catch((error) => panel.say(failureLine(error))))
      watches.set(name, { text: JSON.stringify(files), changes, stop })
    }
  }

  follow()
  const stopListening = host.on((event) => {
    if (event.type === 'plan') follow()
    if (event.type !== 'state') return
    const { status } = event.state
    const phase = status === 'connecting' ? 'running' : status === 'failed' ? 'stopped' : 'serving'
    if (status !== 'idle') watches.get(event.server)?.changes.enter(phase)
  })
  return {
    request: (server, work) => watches.get(server)?.changes.during(work) ?? work(),
    stop() {
      stopListening()
      for (const { stop } of watches.values()) stop()
    },
  }
}
