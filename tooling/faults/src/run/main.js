// npm run faults -- [--seed N] [--calls N] [--front stdio|http] [--fault-every N] [--edit-every N]
import { parseArgs } from 'node:util'
import { faultRun } from './fault-run.js'

const MAX_GROWTH = 0.2
const SHOWN_PROBLEMS = 20

const { values } = parseArgs({
  options: {
    seed: { type: 'string', default: '1' },
    calls: { type: 'string', default: '100000' },
    front: { type: 'string', multiple: true, default: ['stdio', 'http'] },
    'fault-every': { type: 'string', default: '250' },
    'edit-every': { type: 'string', default: '1000' },
  },
})
const [calls, faultEvery, editEvery] = ['calls', 'fault-every', 'edit-every'].map((name) => {
  if (/^[1-9]\d*$/.test(values[name])) return Number(values[name])
  throw new Error(`--${name} takes a whole number above 0`)
})
if (values.front.some((front) => front !== 'stdio' && front !== 'http')) throw new Error('--front is stdio or http')

const counts = (tally) =>
  Object.entries(tally)
    .map(([name, count]) => `${count} ${name}`)
    .join(', ')

let sound = true
for (const front of values.front) {
  const run = await faultRun({ front, seed: values.seed, calls, faultEvery, editEvery })
  console.log(`${front}, seed ${values.seed}: ${run.calls} calls, ${run.succeeded} results, ${run.edits} config edits`)
  console.log(`  faults: ${counts(run.faults)}\n  errors: ${counts(run.causes)}`)
  if (run.end) {
    console.log(
      `  ${run.seconds.toFixed(0)} s, of which the gateway computed for ${(run.end.cpuMs / 1000).toFixed(0)} s`,
    )
    for (const [key, name] of Object.entries({ rssMb: 'resident memory', liveMb: 'live memory' })) {
      console.log(`  ${name}: ${run.warm[key].toFixed(1)} MB after warm-up, ${run.end[key].toFixed(1)} MB at the end`)
      if (run.end[key] > run.warm[key] * (1 + MAX_GROWTH))
        run.problems.push(`${name} grew by over ${MAX_GROWTH * 100}%`)
    }
  }
  console.log(`  ${run.problems.length} problems`)
  for (const problem of run.problems.slice(0, SHOWN_PROBLEMS)) console.log(`    ${problem}`)
  sound &&= run.problems.length === 0
}
// A run that the gateway did not survive leaves calls waiting.
process.exit(sound ? 0 : 1)
