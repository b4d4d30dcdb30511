import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Invocation } from '../framework/context.ts'
import { runPanel } from '../panel/run-panel.ts'

export async function run(cli: Invocation): Promise<number> {
  if (cli.flag('json'))
    throw new McpmoorError('usage', 'the panel has no JSON form', { hint: 'use "mcpmoor list --json"' })
  if (!cli.stdout.isTTY || !cli.stdin.isTTY || cli.env.TERM === 'dumb') {
    throw new McpmoorError('usage', 'the panel needs a terminal', { hint: 'in a script or pipe, use "mcpmoor list"' })
  }
  if (cli.flag('trace') && !cli.flag('debug-file') && cli.stderr.isTTY)
    throw new McpmoorError('usage', 'the panel leaves no room for --trace', { hint: 'add --debug-file FILE' })
  return runPanel(cli)
}
