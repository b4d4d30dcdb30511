import { CLI } from '@mcpmoor/testkit/bare'
import { resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { callPath } from './parts/call-path.js'
import { add, call, help, up } from './parts/commands.js'
import { gateway, http } from './parts/gateway.js'
import { jobs, script } from './parts/scripts.js'
import { search } from './parts/search.js'
import { startUp } from './parts/start-up.js'
import { team, users } from './parts/team.js'
import { PEERS } from './peers.js'

const PARTS = {
  help,
  add,
  call,
  up,
  gateway,
  path: callPath,
  http,
  team,
  users,
  search,
  script,
  jobs,
  'start-up': startUp,
}

export const USAGE = `Usage: npm run bench -- [PART...] [options]

Parts (default: all): ${Object.keys(PARTS).join(', ')}

  --peers LIST    Out of ${Object.keys(PEERS).join(',')}, or none (default: all that this Node can run)
  --rounds N      Rounds of each part (default: the part's own, from 1 to 15)
  --calls N       Calls in a timed loop, which also ends after 3 s (default: 2000)
  --catalog FILE  Search these tools, as { "server": [tool] }; may repeat (default: 3,436 generated ones)
  --queries FILE  Search for these, as ["query"] (default: the opening words of descriptions)
  --cli FILE      Measure this build of mcpmoor
  --check         Exit with 1 when a target is missed or a peer is ahead
  --json          Print the figures as JSON`

function choose(names, choices, what) {
  const unknown = names.find((name) => !Object.hasOwn(choices, name))
  if (unknown !== undefined)
    throw new Error(`"${unknown}" is no ${what}; choose from ${Object.keys(choices).join(', ')}`)
  return names
}

function count(text, option) {
  if (text !== undefined && !/^[1-9]\d*$/.test(text)) throw new Error(`--${option} takes a whole number above 0`)
  return text && Number(text)
}

export function readOptions(args) {
  const [text, flag] = [{ type: 'string' }, { type: 'boolean' }]
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      ...{ peers: text, rounds: text, calls: text, catalog: { ...text, multiple: true }, queries: text, cli: text },
      ...{ check: flag, json: flag, help: flag },
    },
  })
  // In `--catalog a.json b.json`, the later files arrive as words of their own.
  const files = values.catalog ? positionals.filter((word) => word.endsWith('.json')) : []
  const named = positionals.filter((word) => !files.includes(word))
  const parts = named.length > 0 ? choose(named, PARTS, 'part') : Object.keys(PARTS)
  return {
    ...values,
    parts: parts.map((name) => ({ name, ...PARTS[name] })),
    peers: values.peers === 'none' ? [] : choose(values.peers?.split(',') ?? Object.keys(PEERS), PEERS, 'peer'),
    rounds: count(values.rounds, 'rounds'),
    calls: count(values.calls, 'calls') ?? 2000,
    catalog: values.catalog?.concat(files),
    cli: resolve(values.cli ?? CLI),
  }
}
