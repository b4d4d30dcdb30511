#!/usr/bin/env node
import { McpmoorError, systemCode } from '@mcpmoor/diagnostics'
import type { Writable } from 'node:stream'
import type { Context } from './framework/context.ts'
import { main } from './main.ts'

/** Set by the build. */
declare const VERSION: string

/** By shell convention, 128 plus the signal's number. */
const SIGNAL_EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 }

const stop = new AbortController()
let forcedExitCode: number | undefined

// The handlers stay in place, so that a second Ctrl-C cannot cut short the ending of the servers.
for (const [signal, code] of Object.entries(SIGNAL_EXIT_CODES)) {
  process.on(signal, () => {
    forcedExitCode ??= code
    // Whoever sent the signal will not wait long.
    void import('@mcpmoor/transports/internal')
      .then(({ hurryTrees }) => hurryTrees())
      .finally(() => stop.abort(new McpmoorError('cancelled', 'interrupted', { cause: signal })))
  })
}

// Where another mcpmoor started this one, it would take our browser and our daemon for its own, and end them.
if (process.env.MCPMOOR_TREE) process.env.MCPMOOR_TREE = 'none'

function crash(error: unknown) {
  stop.abort(error)
}
process.on('uncaughtException', crash)
process.on('unhandledRejection', crash)

process.stdout.on('error', (error: Error) => {
  // A reader such as `head` has seen enough.
  if (systemCode(error) === 'EPIPE') return stop.abort(new McpmoorError('cancelled', 'the output was closed'))
  if (forcedExitCode === undefined) process.stderr.write(`error: the output was not written: ${error.message}\n`)
  forcedExitCode ??= 1
  stop.abort(new McpmoorError('cancelled', 'the output failed'))
})
process.stderr.on('error', () => {})

/** Exiting with output still queued would cut it at the size of the pipe. */
function drained(stream: Writable): Promise<unknown> | undefined {
  if (stream.writableLength === 0) return stream.errored ? new Promise(setImmediate) : undefined
  return new Promise((resolve) => {
    stream.write('', () => setImmediate(resolve))
    if (stop.signal.aborted) setImmediate(resolve)
    stop.signal.addEventListener('abort', resolve)
  })
}

const context: Context = {
  version: VERSION,
  self: [process.execPath, process.argv[1] ?? ''],
  env: process.env,
  get cwd() {
    return process.cwd()
  },
  get stdin() {
    return process.stdin
  },
  stdout: process.stdout,
  stderr: process.stderr,
  signal: stop.signal,
}

void main(process.argv.slice(2), context).then(async (code) => {
  await drained(process.stdout)
  await drained(process.stderr)
  process.exit(forcedExitCode ?? code)
})
