import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn, type SpawnOptions } from 'node:child_process'
import { systemClock, type Transport, TransportError, type TransportEvents } from '@mcpmoor/protocol'
import { within } from '@mcpmoor/protocol/internal'
import { failedTransport } from '../failed-transport.ts'
import { FAULTS } from '../faults.ts'
import { alreadyClosed, asUnsent } from '../sending.ts'
import type { StdioTarget } from '../targets.ts'
import { deferredTransport } from './deferred-transport.ts'
import { cutLine, drainLines, outputTail } from './output-tail.ts'
import { type ProcessTree, treeOptions, watchTree } from './process-tree.ts'
import { spawnFailure } from './spawn-failure.ts'
import { streamTransport } from './stream-transport.ts'

/** How long the last output is awaited from pipes that a process outside the tree still holds. */
const LAST_OUTPUT_MS = 500

type Spawn = (command: string, args: readonly string[], options: SpawnOptions) => ChildProcess

/** Starts a server at once. Every failure, even to start, arrives through `events.closed`. */
export function openStdio(target: StdioTarget, events: TransportEvents): Transport {
  if (process.platform !== 'win32') return start(spawn, target, events)
  // Windows runs `npx` and other .cmd files only through cmd.exe, whose quoting cross-spawn knows.
  return deferredTransport(import('cross-spawn').then((module) => start(module.default, target, events)))
}

function start(launch: Spawn, target: StdioTarget, events: TransportEvents): Transport {
  const options = treeOptions(target.env)
  let child: ChildProcess
  try {
    child = launch(target.command, target.args, {
      ...options,
      cwd: target.cwd,
      stdio: target.ipc && ['pipe', 'pipe', 'pipe', 'ipc'],
    })
  } catch (error) {
    return failedTransport(Promise.resolve(spawnFailure(error, target)), events)
  }
  if (child.pid !== undefined) {
    target.ipc?.(child)
    return attach(child as ChildProcessWithoutNullStreams, watchTree(child, options), target, events)
  }
  const cause = new Promise((resolve) => child.on('error', resolve))
  return failedTransport(
    cause.then((error) => spawnFailure(error, target)),
    events,
  )
}

function attach(
  child: ChildProcessWithoutNullStreams,
  tree: ProcessTree,
  target: StdioTarget,
  events: TransportEvents,
): Transport {
  const [stderr, stdout] = [outputTail(), outputTail()]
  const log = rateLimitedLog((line) => events.log?.(cutLine(line)))
  const logStray = rateLimitedLog((line) => {
    events.log?.(cutLine(line), 'stdout')
    events.fault?.(FAULTS.strayOutput(cutLine(line)))
  })
  const pipesClosed = new Promise((resolve) => child.once('close', resolve))
  let closed = false
  let stopping: Promise<void> | undefined
  let ending: Promise<TransportError> | undefined
  let cause: TransportError | undefined

  const stream = streamTransport(child.stdout, child.stdin, {
    message: events.message.bind(events),
    log(line) {
      stdout.add(line)
      logStray(line)
    },
    fault: events.fault,
    closed(error) {
      if (error.failure === 'too-large') cause = error
      child.stdout.resume()
      end()
    },
  })
  drainLines(child.stderr, (line) => {
    stderr.add(line)
    if (line) log(line)
  })
  child.on('exit', end).on('error', (error) => {
    // On Windows a missing command shows only once cmd.exe has run.
    cause = spawnFailure(error, target)
    end()
  })

  function stop(): Promise<void> {
    return (stopping ??= tree.stop().then(async () => {
      if (!closed) await within(pipesClosed, systemClock, LAST_OUTPUT_MS)
      for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.destroy()
    }))
  }

  function explain(): TransportError {
    const how = child.signalCode ? `was ended by ${child.signalCode}` : `exited with code ${child.exitCode}`
    const words = stderr.text(target.secrets) || stdout.text(target.secrets)
    return new TransportError('exited', `the server process ${how}${words && `: ${words}`}`)
  }

  function end() {
    ending ??= stop().then(() => {
      const error = cause ?? explain()
      void stream.close()
      // Whoever sent in the meantime hears first that the message never left, and so may send it elsewhere.
      setImmediate(() => closed || events.closed(error))
      return error
    })
  }

  return {
    ...stream,
    send(text, options) {
      if (closed) return Promise.reject(alreadyClosed())
      return ending ? ending.then((error) => Promise.reject(asUnsent(error))) : stream.send(text, options)
    },
    close() {
      closed = true
      void stream.close()
      // A child that is blocked on a full pipe would never see its stdin close.
      child.stdout.resume()
      return stop()
    },
  }
}

/** Of the lines that come in one read, this many of the first and of the last are passed on. */
const KEPT_AT_EACH_END = 250

/** Passes lines to `log`, but for the middle of a flood. Each one that is logged is costly, since it is redacted. */
function rateLimitedLog(log: (line: string) => void): (line: string) => void {
  let count = 0
  let last: string[] = []

  function endBurst() {
    const kept = last.slice(-KEPT_AT_EACH_END)
    const skipped = count - KEPT_AT_EACH_END - kept.length
    count = 0
    last = []
    if (skipped > 0) log(`[${skipped} lines were skipped]`)
    for (const line of kept) log(line)
  }

  return (line) => {
    if (count++ === 0) queueMicrotask(endBurst)
    if (count <= KEPT_AT_EACH_END) log(line)
    else last.push(line)
  }
}
