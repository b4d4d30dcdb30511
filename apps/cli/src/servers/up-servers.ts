import { recordPath } from '@mcpmoor/daemon/internal'
import type { HostOptions } from '@mcpmoor/host'
import { existsSync } from 'node:fs'
import type { Invocation } from '../framework/context.ts'

/** A host's `attach` option, by which it uses the servers that are up. With no daemon, it costs one look at a path. */
export const upServers =
  (cli: Invocation): NonNullable<HostOptions['attach']> =>
  async (plan, server, caller) =>
    existsSync(recordPath(plan)) ? (await import('./daemon.ts')).daemonServers(cli)(plan, server, caller) : undefined
