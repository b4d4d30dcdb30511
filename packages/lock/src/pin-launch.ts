import { memberText } from '@mcpmoor/raw-json/scan'
import type { Definition, Launch, Plan } from '@mcpmoor/scopes'
import { directLaunch } from './npm/direct-launch.ts'
import { installedFolder } from './npm/installed.ts'
import type { LockedPackage } from './record.ts'
import { readCommandLine } from './runners/request.ts'
import { mismatch, type PinOptions } from './target.ts'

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
  const { pin } = server.lock
  const target = { ...options, plan, server, launch, line }
  const installed =
    installedFolder(target, pin) ??
    (await (await import('./npm/install-tree.ts')).installTree(target, { pin, requested, tree }))
  return directLaunch(target, request, installed)
}
