import type { Run } from '../framework/command.ts'
import { switchServer } from '../servers/switch-server.ts'

export const run: Run = (cli) => switchServer(cli, true)
