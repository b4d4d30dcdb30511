import { messageOf } from '@mcpmoor/diagnostics'
import { type HostEvent, type HostOptions, type Plan, PRODUCT } from '@mcpmoor/host'
import { connectToDaemon } from './daemon-client.ts'
import type { Comparison } from './daemon-servers.ts'
import { recordPath } from './record.ts'

export interface ViaDaemonOptions {
  /** The daemon has to be of this version. By default, that of this package. */
  version?: string
  warn?: (message: string) => void
  /** Hears of a server that is up and was not used: what differs from it, or the error that stood in the way. */
  onPassedOver?: (server: string, why: Comparison | Error, plan: Plan) => void
  /** Whether the server's output is passed on too. */
  debug?: boolean
  /** Gets the messages with which the daemon opened its connection. */
  onHandshake?: (event: HostEvent) => void
}

/** A host's `attach` option, by which it uses the servers that `mcpmoor up` keeps running in its project. */
export function viaDaemon(options: ViaDaemonOptions = {}): NonNullable<HostOptions['attach']> {
  const { version = PRODUCT.version, warn = () => {}, debug = false, onHandshake } = options
  const passOver: NonNullable<ViaDaemonOptions['onPassedOver']> =
    options.onPassedOver ??
    ((server, why) => {
      const reason = why instanceof Error ? messageOf(why) : `this host differs from it in ${why.differs.join(', ')}`
      warn(`the "${server}" that is up was not used, since ${reason}`)
    })

  return async (plan, planned, { live, signal }) => {
    const { name } = planned
    const daemon = await connectToDaemon(recordPath(plan), { version, signal, warn }).catch((error: unknown) => {
      // A command fails, and can be run again. An agent would go without the server for the rest of its session.
      if (!live || signal.aborted) throw error
      return void passOver(name, error as Error, plan)
    })
    let found
    try {
      if (!daemon?.greeting.servers.includes(name)) return undefined
      if (daemon.versionClash) return void passOver(name, daemon.versionClash, plan)
      found = await daemon.attach(plan, planned, { debug, live, trace: Boolean(onHandshake) })
      if (found && !found.attachment) passOver(name, found, plan)
      for (const event of found?.handshake ?? []) onHandshake?.(event)
      return found?.attachment
    } finally {
      if (!found?.attachment) daemon?.close()
    }
  }
}
