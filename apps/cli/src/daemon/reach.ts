import { McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import type { Invocation } from '../frame/context.ts'
import { type DaemonRecord, dropDamagedRecord, readRecord, removeRecord } from './record.ts'
import type { Greeting } from './serve-caller.ts'
import { openWire, type Wire, type WireHandlers } from './wire.ts'

const ANSWER_MS = 10_000
const REPLACE = 'run "mcpmoor down", then "mcpmoor up"'

export interface Reached<Caller> extends Wire<Caller> {
  record: DaemonRecord
  greeting: Greeting
  socket: Socket
}

/** A connection to the daemon of `record`; nothing if it has died. */
export async function connectTo({ address }: DaemonRecord): Promise<Socket | undefined> {
  const socket = connect(address)
  try {
    await once(socket, 'connect')
    return socket
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes(systemCode(error) ?? '')) return undefined
    throw new McpmoorError('connection-failed', `the daemon cannot be reached: ${messageOf(error)}`, { hint: REPLACE })
  }
}

/** The daemon whose record is `file`, of whatever version, or nothing. What a dead one left is told of, and cleared. */
export async function reach<Caller = never>(
  cli: Invocation,
  file: string,
  handlers: WireHandlers<Caller> = { answer: () => undefined },
): Promise<Reached<Caller> | undefined> {
  if (await dropDamagedRecord(file))
    cli.out.warn(`${file} was damaged and is deleted, which ends any daemon of this project`)
  const record = readRecord(file)
  if (!record) return undefined
  const socket = await connectTo(record)
  if (socket) {
    cli.onExit(() => socket.destroy())
    let trusted = false
    const wire = openWire<Caller>(socket, {
      answer: (...asked) => trusted && handlers.answer(...asked),
      hear: (...told) => trusted && handlers.hear?.(...told),
    })
    const hello = wire.ask<Greeting | null>(
      'hello',
      { secret: record.secret },
      { signal: cli.signal, wallMs: ANSWER_MS },
    )
    const greeting = (await cli.out.progress.during('Waiting for the daemon', hello).catch(unlessHungUp))?.value
    trusted = greeting?.proof === record.proof
    if (greeting && trusted) return { ...wire, record, greeting, socket }
  }
  // One that was stopped in good order has taken its record with it.
  if (await removeRecord(file, record)) cli.out.warn('the daemon of this project has died, and its servers with it')
  return undefined
}

function unlessHungUp(error: unknown): undefined {
  const code = error instanceof McpmoorError && error.code
  if (code === 'connection-lost') return undefined
  if (code !== 'timeout') throw error
  throw new McpmoorError('connection-failed', 'the daemon does not answer', { hint: REPLACE, cause: 'silent' })
}

/** Why this program cannot work with that daemon, if it cannot. */
export function versionClash({ version }: Invocation, greeting: Greeting): McpmoorError | undefined {
  if (greeting.version === version) return undefined
  const message = `the daemon of this project is mcpmoor ${greeting.version}, and this is ${version}`
  return new McpmoorError('connection-failed', message, { hint: REPLACE })
}

/** The daemon, if there is one. One of another version is an error. */
export async function reachOwnVersion(cli: Invocation, file: string): Promise<Reached<never> | undefined> {
  const daemon = await reach(cli, file)
  const clash = daemon && versionClash(cli, daemon.greeting)
  if (clash) throw clash
  return daemon
}
