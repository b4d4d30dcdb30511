import type { Placement } from '@mcpmoor/clients'
import { oneLine } from '@mcpmoor/diagnostics'
import { describeRemedy } from './remedy.ts'

function outcome({ route, server, entry, replaced }: Placement): string {
  if (route === 'direct') return 'not through mcpmoor'
  if (route === 'gateway') return `through the entry "mcpmoor"${replaced ? `; "${entry}" was taken out` : ''}`
  return `its own entry${entry === server ? '' : ` "${entry}"`}${replaced ? ', which now runs through mcpmoor' : ''}`
}

/** How a client reaches each server. */
export const placementLines = (servers: Placement[]): string[] =>
  servers.map((one) => `  ${oneLine(`${one.server}: ${outcome(one)}${one.reason ? ` (${one.reason})` : ''}`)}`)

export const signInNotes = (servers: Placement[]): string[] =>
  servers
    .filter(({ mayNeedSignIn }) => mayNeedSignIn)
    .map(({ server }) =>
      oneLine(
        `A client's sign-in does not carry over. If "${server}" needs one, ${describeRemedy({ action: 'sign-in', server })}`,
      ),
    )
