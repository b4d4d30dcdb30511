// `npm run bench`: measures mcpmoor beside the floor and its peers, taking turns within each round.
import { cpus, loadavg } from 'node:os'
import { setTimeout as delay } from 'node:timers/promises'
import { readOptions, USAGE } from './options.js'
import { installPeer, PEERS } from './peers.js'
import { summarize, table } from './report.js'
import { createStage } from './stage.js'
import { SUBJECTS } from './subjects.js'

const ROUND_MS = 180_000

function runsHere(peer) {
  const enough = parseInt(process.versions.node) >= PEERS[peer].node
  if (!enough)
    console.error(`${peer} is left out: it needs Node ${PEERS[peer].node}, and all run on ${process.version}.`)
  return enough
}

/** Rejects when a round hangs or the user interrupts it, so that what it started is still ended. */
const interrupted = new Promise((_, reject) => process.once('SIGINT', () => reject(new Error('interrupted'))))
const overdue = () => delay(ROUND_MS, undefined, { ref: false }).then(() => Promise.reject(new Error('no answer')))

async function runPart(part, programs, options) {
  const cast = Object.entries(programs).map(([name, file]) => {
    const stage = createStage()
    return { name, stage, subject: SUBJECTS[name](stage, file), rounds: [] }
  })
  const playing = cast.filter(({ subject }) => subject[part.needs])
  try {
    for (let round = 0; round < (options.rounds ?? part.rounds); round++) {
      for (const { name, stage, subject, rounds } of playing) {
        subject.reset?.()
        const figures = await Promise.race([part.measure(subject, options, stage), interrupted, overdue()]).catch(
          (cause) => Promise.reject(new Error(`${part.name}, ${name}: ${cause.message}`, { cause })),
        )
        rounds.push(figures)
        await stage.clear()
      }
    }
  } finally {
    await Promise.all(cast.map(({ stage }) => stage.close()))
  }
  return summarize(part, Object.fromEntries(playing.map(({ name, rounds }) => [name, rounds])))
}

async function main(options) {
  if (options.help) return console.log(USAGE)
  if (process.platform === 'win32') throw new Error('the benchmark needs `ps`; run it on Linux or macOS')
  const peers = options.peers.filter(runsHere)
  const programs = { floor: '', mcpmoor: options.cli, ...Object.fromEntries(peers.map((it) => [it, installPeer(it)])) }
  const machine = [
    `Node ${process.version} on ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`,
    `load ${loadavg()[0].toFixed(1)} at the start`,
    ...peers.map((peer) => `${peer} ${PEERS[peer].version}`),
  ].join('; ')

  const rows = []
  for (const part of options.parts) {
    console.error(`Measuring ${part.name}`)
    try {
      rows.push(...(await runPart(part, programs, options)))
    } catch (error) {
      if (error.cause?.message === 'interrupted') throw error
      console.error(`error: ${error.message}`)
      process.exitCode = 1
    }
  }
  const legend = 'Medians. In brackets, the ratio to the floor; over HTTP, to mcp-hub.'
  const text = [machine, legend, '', table(rows, Object.keys(programs))].join('\n')
  console.log(options.json ? JSON.stringify({ machine, rows }, null, 2) : text)
  if (options.check && rows.some(({ missed, behind }) => missed || behind.length > 0)) process.exitCode = 1
}

try {
  await main(readOptions(process.argv.slice(2)))
} catch (error) {
  console.error(`error: ${error.message}`)
  process.exitCode = 1
}
