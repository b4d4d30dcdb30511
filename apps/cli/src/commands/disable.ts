import type { Run } from '../framework/command.ts'
import { switchServer } from './enable.ts'

export const run: Run = (cli) => switchServer(cli, false)
