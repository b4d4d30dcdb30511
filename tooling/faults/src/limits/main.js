// npm run limits -- [PATTERN]
import { GROWTH_CASES } from './growth-cases.js'
import { LIMIT_CASES } from './limit-cases.js'
import { trial } from './trial.js'

/** "About ten times". Wall time is only shown, since it depends on what else the machine does. */
const MAX_RATIO = 12

const wanted = new RegExp(process.argv[2] ?? '', 'i')
const figures = ({ wallMs, cpuMs, peakMb, note }) =>
  `${(wallMs / 1000).toFixed(1)} s, ${(cpuMs / 1000).toFixed(2)} s CPU, ${peakMb.toFixed(0)} MB${note ? `; ${note}` : ''}`

async function grow([size, run]) {
  const [usual, large] = [await trial(run, size), await trial(run, size * 10)]
  const ratios = ['cpuMs', 'peakMb'].map((key) => large[key] / usual[key])
  const [cpu, memory] = ratios.map((ratio) => ratio.toFixed(1))
  const text = `CPU ×${cpu}, memory ×${memory}\n       ${size}: ${figures(usual)}\n       ${size * 10}: ${figures(large)}`
  if (ratios.some((ratio) => ratio > MAX_RATIO)) throw new Error(text)
  return text
}

let sound = true
for (const [cases, attempt] of [
  [GROWTH_CASES, grow],
  [LIMIT_CASES, async (run) => figures(await trial(run))],
]) {
  for (const [name, subject] of Object.entries(cases).filter(([name]) => wanted.test(name))) {
    try {
      console.log(`ok   ${name}: ${await attempt(subject)}`)
    } catch (error) {
      sound = false
      console.log(`FAIL ${name}: ${error.message.slice(0, 600)}`)
    }
  }
}
// Some cases leave calls waiting on purpose.
process.exit(sound ? 0 : 1)
