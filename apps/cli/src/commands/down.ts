import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import type { Plan } from '@mcpmoor/loader'
import { readDaemonRecord, recordPath, removeRecord } from '@mcpmoor/daemon/internal'
import type { Invocation } from '../framework/context.ts'
import { findDaemon, notUp } from '../servers/daemon.ts'
import { commandPlan } from '../servers/plan-options.ts'

export async function run(cli: Invocation): Promise<void> {
  const plan = await commandPlan(cli)
  const file = recordPath(plan)
  try {
    const stopped = await cli.out.progress.during('Stopping', stop(cli, plan))
    cli.out.result({ stopped }, [stopped.length > 0 ? oneLine(`Stopped ${stopped.join(', ')}`) : 'No server was up'])
  } catch (error) {
    const record =
      error instanceof McpmoorError && error.cause === 'silent' && cli.args.length === 0 && readDaemonRecord(file)
    if (!record) throw error
    // Its socket is open, so the id is still its own. Each server's watchdog ends that server.
    process.kill(record.pid, 'SIGKILL')
    await removeRecord(file, record)
    cli.out.result({ stopped: [], killed: record.pid }, [
      `Killed the daemon (process ${record.pid}), which did not answer`,
    ])
  }
}

async function stop(cli: Invocation, plan: Plan): Promise<string[]> {
  const daemon = await findDaemon(cli, plan)
  if (!daemon) return []
  const { greeting } = daemon
  const names = [...new Set(cli.args)]
  for (const name of names) if (!greeting.servers.includes(name)) throw notUp(name, greeting.servers)

  if (names.length > 0 && names.length < greeting.servers.length) {
    await daemon.down(names)
    return names
  }
  await daemon.stop()
  return greeting.servers
}
