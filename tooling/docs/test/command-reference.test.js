import { ROOT } from '@mcpmoor/testkit/workspace'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { usageLine } from '../../../apps/cli/src/framework/help.ts'
import { GROUPS } from '../../../apps/cli/src/specs/commands.ts'
import { GLOBAL_OPTIONS } from '../../../apps/cli/src/specs/global-options.ts'
import { commandReference } from '../src/command-reference.js'

test('docs/commands.md is current; `npm run docs` rewrites it', async () => {
  const file = join(ROOT, 'docs', 'commands.md')
  const text = await commandReference(file, { groups: GROUPS, globalOptions: GLOBAL_OPTIONS, usageLine })
  await expect(text).toMatchFileSnapshot(file)
})
