import type { WritableScope } from '@mcpmoor/loader'
import type { Invocation } from '../frame/context.ts'
import { importFrom } from '../moving-in/import-from.ts'

export const run = (cli: Invocation): Promise<number> =>
  importFrom(cli, ['claude-desktop'], (cli.value('scope') ?? 'local') as WritableScope)
