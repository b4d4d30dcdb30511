// Usage: node main.js [TEXT…] runs the cases whose name holds one of the texts, or all.
import { clientCases } from './client-cases.js'
import { serverCases } from './server-cases.js'

const SIDE_BY_SIDE = 2

if (Number(process.versions.node.split('.')[0]) < 22) {
  console.error(`The conformance suite needs Node 22 or later; this is ${process.version}.`)
  process.exit(2)
}

const filters = process.argv.slice(2)
const cases = [...(await clientCases()), ...(await serverCases())].filter(
  ({ name }) => filters.length === 0 || filters.some((text) => name.includes(text)),
)
const waiting = cases.filter(({ run }) => run)
const totals = { passed: 0, failed: 0 }

async function work() {
  for (let next = waiting.shift(); next; next = waiting.shift()) {
    const { ok, output } = await next.run()
    totals[ok ? 'passed' : 'failed']++
    console.log(ok ? `✔ ${next.name}` : `✘ ${next.name}\n${output}`)
  }
}
await Promise.all(Array.from({ length: SIDE_BY_SIDE }, work))

for (const { name, inapplicable } of cases) if (inapplicable) console.log(`– ${name} does not apply: ${inapplicable}`)
console.log(`${totals.passed} passed, ${totals.failed} failed`)
process.exitCode = totals.failed > 0 || totals.passed === 0 ? 1 : 0
