// @ts-check
// npm run faults:replicas -- [--seed N] [--calls N] [--users N]
import { parseArgs } from 'node:util'
import { replicaRun } from './replica-run.js'

const SHOWN_PROBLEMS = 20
const ROUND = ['kill', 'valkey-restart', 'kill', 'drain', 'freeze', 'kill', 'valkey-outage']

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    calls: { type: 'string', default: '100000' },
    users: { type: 'string', default: '200' },
    fault: { type: 'string', multiple: true, default: [...ROUND, ...ROUND] },
  },
})
/** @param {'calls' | 'users'} name */
function number(name) {
  if (/^[1-9]\d*$/.test(values[name])) return Number(values[name])
  throw new Error(`--${name} takes a whole number above 0`)
}
if (!values.fault.every((fault) => ROUND.includes(fault)))
  throw new Error(`--fault is one of ${[...new Set(ROUND)].join(', ')}`)

/** @param {Record<string, number>} tally */
const counts = (tally) =>
  Object.entries(tally)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ')

const [calls, users] = [number('calls'), number('users')]
const run = await replicaRun({ seed: values.seed, calls, users, faults: values.fault, tokenSeconds: 20 })
console.log(
  `seed ${values.seed}: ${run.calls} calls from ${users} users, ${run.succeeded} results, ${run.seconds.toFixed(0)} s`,
)
console.log(`  faults: ${counts(run.faults)}\n  errors: ${counts(run.causes)}`)
console.log(`  the slowest call took ${(run.slowestMs / 1000).toFixed(1)} s`)
console.log(
  `  ${run.refreshes} tokens refreshed, of which ${run.cutOff} again after their replica was killed meanwhile`,
)
console.log(`  ${run.problems.length} problems`)
/** @type {Map<string, string[]>} */
const kinds = new Map()
for (const problem of run.problems) {
  const kind = problem.replace(/\d+/g, '')
  kinds.set(kind, [...(kinds.get(kind) ?? []), problem])
}
for (const alike of [...kinds.values()].slice(0, SHOWN_PROBLEMS)) console.log(`    ${alike.length} like: ${alike[0]}`)
process.exit(run.problems.length === 0 ? 0 : 1)
