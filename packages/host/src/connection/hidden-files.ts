import { existsSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError, withAdvice } from '@mcpmoor/diagnostics'
import { findProgram, hidingFiles } from '@mcpmoor/sandbox/internal'
import type { PlannedServer, StdioLaunch } from '@mcpmoor/scopes'
import type { Runtime } from '../runtime.ts'

/** For each host, the servers about which its operator has been warned. */
const warned = new WeakMap<Runtime['processes'], Set<string>>()

/** The launch of a user's own process, out of reach of the gateway's files where the system can see to that. */
export async function withFilesHidden(
  server: PlannedServer,
  launch: StdioLaunch,
  runtime: Runtime,
): Promise<StdioLaunch> {
  const { command, args, cwd, env } = launch
  // A start that is bound to fail says best why as it is.
  const program = /[\\/]/.test(command) ? path.resolve(cwd, command) : findProgram(command, env.PATH)
  if (process.platform === 'linux' && !existsSync(program ?? '')) return launch
  try {
    const [launcher = '', ...words] = await hidingFiles(runtime.plan, server)
    return { ...launch, command: launcher, args: [...words, command, ...args] }
  } catch (error) {
    if (!(error instanceof McpmoorError) || error.code !== 'not-configured') throw error
    const told = warned.get(runtime.processes) ?? new Set()
    const message = withAdvice(
      `its users' processes can read the gateway's files, their credentials included, since ${error.message}`,
      { hint: `${error.hint}; if it reads no files for its caller, give it "sandbox": false` },
    )
    if (!told.has(server.name)) runtime.emit({ type: 'warning', server: server.name, message })
    warned.set(runtime.processes, told.add(server.name))
    return launch
  }
}
