import type { WritableScope } from '@mcpmoor/loader'
import type { Invocation } from '../framework/context.ts'
import { importFrom } from '../import/import-from.ts'

export const run = (cli: Invocation): Promise<number> =>
  importFrom(cli, ['claude-desktop'], (cli.value('scope') ?? 'local') as WritableScope)
