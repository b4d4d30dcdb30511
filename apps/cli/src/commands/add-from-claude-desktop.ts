import type { Run } from '../framework/command.ts'
import { importFrom } from './import.ts'

export const run: Run = (cli) => importFrom(cli, ['claude-desktop'], 'local')
