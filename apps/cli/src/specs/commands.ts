import type { Command, CommandGroup } from '../framework/command.ts'
import { APPROVING } from './approving.ts'
import { CONFIGURING } from './configuring.ts'
import { IMPORTING } from './importing.ts'
import { SEARCH, SERVE } from './serving.ts'
import { SIGNING_IN } from './signing-in.ts'
import { STORE } from './storing.ts'
import { USING } from './using.ts'
import { SCRIPTING, WATCHING } from './watching.ts'

/** Every command, in the order that help shows. The table is plain data: a command's code loads only when it runs. */
export const GROUPS: CommandGroup[] = [
  { title: 'Configure servers', commands: CONFIGURING },
  { title: 'Import and install', commands: IMPORTING },
  { title: 'Use them', commands: [...USING, SEARCH, SERVE, STORE] },
  { title: 'Sign in', commands: SIGNING_IN },
  { title: 'Choose what may run', commands: APPROVING },
  { title: 'See what happens', commands: WATCHING },
  { title: 'Script them', commands: SCRIPTING },
]

export const COMMANDS: Command[] = GROUPS.flatMap(({ commands }) => commands)
