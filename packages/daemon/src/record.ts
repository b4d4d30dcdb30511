import { attempt } from '@mcpmoor/diagnostics'
import type { Plan } from '@mcpmoor/scopes'
import { readText, stateFile, type StateFormat, withLock } from '@mcpmoor/store'
import { parseState } from '@mcpmoor/store/internal'
import { rmdirSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'

export const RECORD_VERSION = 1

/** How to reach a daemon. Only its owner can read it. */
export interface DaemonRecord {
  pid: number
  /** A socket's path, or a pipe's name. */
  address: string
  /** What a caller says first: any user can open a named pipe. */
  secret: string
  /** What the daemon answers: any user can take the name of a pipe whose daemon has died. */
  proof: string
}

const FORMAT: StateFormat<Partial<DaemonRecord>> = {
  version: RECORD_VERSION,
  empty: () => ({}),
  isValid: ({ pid, address, secret, proof }) =>
    Number.isInteger(pid) && Number(pid) > 1 && [address, secret, proof].every((text) => typeof text === 'string'),
}

/** File systems take 255 bytes, and the endings of the file and its lock are still to come. */
const MAX_NAME = 180

/** The file that exists while this project has a daemon. Every call looks for it, so it needs no `node:crypto`. */
export function recordPath({ folders: { state, top } }: Plan): string {
  let fnv = 0xcbf29ce484222325n
  for (const byte of Buffer.from(top)) fnv = BigInt.asUintN(64, (fnv ^ BigInt(byte)) * 0x100000001b3n)
  return join(
    state,
    'daemons',
    `${top.replace(/\W+/g, '-').slice(-MAX_NAME)}-${fnv.toString(36)}.json`.replace(/^-/, ''),
  )
}

/** Deletes a damaged record, and says whether there was one. Nothing is lost: a daemon ends without its record. */
export async function dropDamagedRecord(file: string): Promise<boolean> {
  const isDamaged = () => {
    const { text } = readText(file)
    return text !== undefined && parseState(text, file, FORMAT).problem?.message === 'is damaged'
  }
  return isDamaged() && withLock(file, () => isDamaged() && (rmSync(file), true))
}

/** Throws `damaged-state` for a record that is damaged, or of a newer format. */
export function readDaemonRecord(file: string): DaemonRecord | undefined {
  const record = stateFile(file, FORMAT).read()
  return record.pid === undefined ? undefined : (record as DaemonRecord)
}

/** Deletes a daemon's socket, and the folder that was made for it if the usual one's path was too long. */
export function removeSocket(file: string, { address }: DaemonRecord): void {
  if (process.platform === 'win32') return
  rmSync(address, { force: true })
  // It may have gone already.
  if (dirname(address) !== dirname(file)) attempt(() => rmdirSync(dirname(address)))
}

/** Deletes what one daemon left, and spares the record of any that has started since. Says whether its own was there. */
export function removeRecord(file: string, record: DaemonRecord): Promise<boolean> {
  return withLock(file, () => {
    removeSocket(file, record)
    const isOwn = readDaemonRecord(file)?.secret === record.secret
    if (isOwn) rmSync(file)
    return isOwn
  })
}
