import { statSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import type { Root } from '@mcpmoor/protocol'
import { type Plan, type PlannedServer, resolveLaunch } from '@mcpmoor/scopes'

function isFolder(file: string): boolean {
  try {
    return statSync(file).isDirectory()
  } catch {
    return false
  }
}

/**
 * The folders that end a server's command line. A server such as `server-filesystem` drops these in favour of the
 * client's roots, so they have to be roots too, or it would refuse the very folders that it was set up to serve.
 */
function givenFolders(plan: Plan, server: PlannedServer): string[] {
  const launch = resolveLaunch(plan, server)
  if (launch.type !== 'stdio') return []
  const home = plan.variables.HOME ?? plan.variables.USERPROFILE ?? '~'
  const paths = launch.args.map(
    (arg) =>
      arg &&
      path.resolve(
        launch.cwd,
        arg.replace(/^~(?=$|[\\/])/, () => home),
      ),
  )
  return paths.slice(paths.findLastIndex((file) => !isFolder(file)) + 1)
}

/** What `roots/list` answers. */
export function rootsFor(plan: Plan, server: PlannedServer | undefined, added: Root[]): Root[] {
  const folders = [...plan.roots, ...(server ? givenFolders(plan, server) : [])]
  const own = folders.map((folder) => ({ uri: pathToFileURL(folder).href, name: path.basename(folder) || folder }))
  return [...new Map([...own, ...added].map((root) => [root.uri, root])).values()]
}
