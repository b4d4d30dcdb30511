import { spawn } from 'node:child_process'
import { appendFileSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { parseArgs } from 'node:util'
import { createCore } from './core.js'

const json = (text) => JSON.parse(text.startsWith('@') ? readFileSync(text.slice(1), 'utf8') : text)
const SWITCHES = ['silent', 'banner', 'linger', 'ignore-sigterm', 'tools-only', 'no-builtins', 'no-stream', 'faults']
const VALUES = {
  ...Object.fromEntries(['type', 'reply', 'name', 'instructions', 'revision', 'cursor'].map((name) => [name, String])),
  ...Object.fromEntries(['pidfile', 'grandchild', 'record', 'fail', 'ledger'].map((name) => [name, String])),
  ...Object.fromEntries(['port', 'delay', 'page-size', 'many-tools', 'many-resources'].map((name) => [name, Number])),
  ...{ tools: json, capabilities: json },
}

const { values } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries([
    ...SWITCHES.map((name) => [name, { type: 'boolean' }]),
    ...Object.keys(VALUES).map((name) => [name, { type: 'string' }]),
  ]),
})
const options = Object.fromEntries(
  Object.entries(values).map(([name, value]) => [
    name.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
    VALUES[name]?.(value) ?? value,
  ]),
)

/** A process that a failed test leaves behind ends by itself after this long. */
const LINGER_MS = 120_000

if (options.ignoreSigterm) process.on('SIGTERM', () => {})
if (options.pidfile) appendFileSync(options.pidfile, `${process.pid}\n`)
if (options.grandchild) {
  const program = `${options.ignoreSigterm ? 'process.on("SIGTERM", () => {});' : ''}
    fs.appendFileSync(process.argv[1], process.pid + "\\n"); process.disconnect(); setTimeout(() => {}, ${LINGER_MS})`
  const stdio = ['ignore', 'inherit', 'inherit', 'ipc']
  const child = spawn(process.execPath, ['-e', program, options.grandchild], { stdio })
  // A test may end us as soon as we answer, and then looks for both process ids.
  await new Promise((resolve) => child.once('disconnect', resolve))
  child.unref()
}
if (options.fail) {
  console.error(options.fail)
  process.exit(1)
}
if (options.banner) console.log('Test server 1.0 is starting...\n\n{ not json\n[info] ready\n42')
if (options.record) options.onMessage = (_, text) => appendFileSync(options.record, `${text}\n`)

if (options.faults) options.tools = [...(options.tools ?? []), ...(await import('./faults.js')).FAULT_TOOLS]

function crash(code, words) {
  process.stderr.write(`${words}\n`, () => process.exit(code))
}

const input = createInterface({ input: process.stdin, crlfDelay: Infinity })
input.on('close', () => {
  if (options.linger || options.ignoreSigterm) setTimeout(() => process.exit(), LINGER_MS)
  else setImmediate(() => process.stdout.write('', () => process.exit()))
})
process.stdout.on('error', () => {})

if (options.type) {
  const { startRemoteServer } = await import('./remote.js')
  console.log(`listening ${(await startRemoteServer({ ...options, crash, keepRecords: false })).url}`)
} else {
  const peer = createCore({ ...options, crash }).connect((text) => process.stdout.write(`${text}\n`))
  input.on('line', (line) => line.trim() && peer.receive(line))
}
