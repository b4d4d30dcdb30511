import type { Command, CommandGroup } from '../frame/command.ts'

/** Every command, in the order that help shows. The table is plain data: a command's code loads only when it runs. */
export const GROUPS: CommandGroup[] = []

export const COMMANDS: Command[] = GROUPS.flatMap(({ commands }) => commands)
