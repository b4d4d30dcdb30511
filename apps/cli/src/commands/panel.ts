import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { runPanel } from '../panel/run-panel.ts'

export async function run(cli: Invocation): Promise<number> {
  if (cli.flag('json')) throw usage('the panel has no JSON form', 'use "mcpmoor list --json"')
  if (!cli.stdout.isTTY || !cli.stdin.isTTY || cli.env.TERM === 'dumb')
    throw usage('the panel needs a terminal', 'in a script or pipe, use "mcpmoor list"')
  if (cli.flag('trace') && !cli.flag('debug-file') && cli.stderr.isTTY)
    throw usage('the panel leaves no room for --trace', 'add --debug-file FILE')
  return runPanel(cli)
}
