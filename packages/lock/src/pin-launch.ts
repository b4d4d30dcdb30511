import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import { memberText } from '@mcpmoor/raw-json/scan'
import type { Definition, Launch, Plan } from '@mcpmoor/scopes'
import { directLaunch } from './npm/direct-launch.ts'
import type { PinnedTree } from './npm/install-tree.ts'
import { installedFolder, noteUse } from './npm/installed.ts'
import { damagedFile } from './npm/inventory.ts'
import type { LockedPackage } from './record.ts'
import { readCommandLine } from './runners/request.ts'
import { mismatch, type PinOptions, type Target } from './target.ts'

const inWords = (wanted: Pick<LockedPackage, 'requested'> | undefined) =>
  wanted?.requested.join(', ') || (wanted ? 'a package that cannot be pinned' : 'no package')

const isSame = (a: Pick<LockedPackage, 'type' | 'requested'> | undefined, b: typeof a) =>
  JSON.stringify([a?.type, a?.requested]) === JSON.stringify([b?.type, b?.requested])

/**
 * The launch of a locked server with its package pinned. An npm package is installed first if need be.
 * It throws `blocked` if the lock is for another package than the entry names.
 */
export async function pinLaunch(
  plan: Plan,
  server: Definition,
  launch: Launch,
  options: PinOptions = {},
): Promise<Launch> {
  if (!server.lock) return launch
  const locked = (JSON.parse(memberText(server.lock.text, 'package') ?? 'null') as LockedPackage | null) ?? undefined
  const line = launch.type === 'stdio' ? readCommandLine(launch.command, launch.args) : undefined
  if (!isSame(locked, line?.request))
    throw mismatch(server, `its entry asks for ${inWords(line?.request)}, and its lock is for ${inWords(locked)}`)
  if (launch.type !== 'stdio' || !line || !locked || line.request.problem !== undefined) return launch

  const { request } = line
  if (request.type !== 'npm') {
    const exact = locked.version ?? locked.digest
    if (exact === undefined) return launch
    if (request.exact !== undefined && request.exact !== exact)
      throw mismatch(server, `its lock has ${exact} where its entry asks for ${inWords(request)}`)
    return { ...launch, args: [...launch.args.slice(0, -request.length), ...request.argsAt(exact)] }
  }
  const { tree, requested } = locked
  if (!tree) return launch
  const target = { ...options, plan, server, launch, line }
  const installed = await wholeInstall(target, { pin: server.lock.pin, requested, tree })
  if (options.check) noteUse(installed, server.lock.file)
  return directLaunch(target, request, installed)
}

/** The folder of a tree. It is installed if it is not there, or is damaged. */
async function wholeInstall(target: Target, pinned: PinnedTree): Promise<string> {
  const found = installedFolder(target, pinned.pin)
  const damage = found && target.check && damagedFile(found, target.check)
  if (found && !damage) return found
  const { installTree } = await import('./npm/install-tree.ts')
  return installTree(target, { ...pinned, damaged: found }).catch((error: unknown) => {
    if (!(error instanceof McpmoorError) || error.code !== 'connection-failed') throw error
    const why = damage ? `${oneLine(damage)} is gone or has changed` : 'its locked packages are not installed yet'
    throw new McpmoorError(error.code, `${why}, and ${error.message}`, { server: error.server, cause: error })
  })
}
