import { existsSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import type { Plan, PlannedServer } from '@mcpmoor/loader'
import { locate } from '@mcpmoor/store'
import { placementLines, signInNotes } from '../display/placements.ts'
import { describeRemedy, withHint } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { planOptions } from './plan-options.ts'

export const knownTools = async (plan: Plan, server: PlannedServer): Promise<string[]> =>
  (await import('@mcpmoor/host')).cachedToolNames(plan, server)

/**
 * Updates the installed agents after a change to these servers, and gives the lines that say so. The change itself is
 * saved by then, so a failure here is a warning.
 */
export async function updateAgents(cli: Invocation, changed: string[], warn = cli.out.warn): Promise<string[]> {
  // Most users have installed nothing, and should not wait for that code to load.
  if (changed.length === 0 || !existsSync(path.join(locate(planOptions(cli)).state, 'installs.json'))) return []
  const { CLIENT_TITLES, keepInStep } = await import('@mcpmoor/clients')
  const followed = await keepInStep(planOptions(cli), { changed, knownTools }).catch((error: unknown) => {
    if (!(error instanceof McpmoorError)) throw error
    warn(oneLine(withHint(`the installed agents were not updated: ${error.message}`, error)))
    return []
  })
  return followed.flatMap((one) => {
    const { client, file } = one
    if ('error' in one) {
      const again = describeRemedy({ action: 'install', client })
      warn(oneLine(`${CLIENT_TITLES[client]} was not updated: ${one.error.message}; mend that, then ${again}`))
      return []
    }
    const servers = one.servers.filter(({ server }) => changed.includes(server))
    return [oneLine(`Updated ${CLIENT_TITLES[client]}: ${file}`), ...placementLines(servers), ...signInNotes(servers)]
  })
}
