import { attempt, McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import type { LogRecord } from '@mcpmoor/host'
import { isObject } from '@mcpmoor/raw-json'
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'

const FORMAT = 1
/** A deleted file's inode may be used again at once, so a file is also known by how it starts. */
const HEAD_BYTES = 48

/** Returns a function that gives the records written since it was last called, across rotations. */
export function logReader([earlier, current]: [string, string], warn: (message: string) => void): () => LogRecord[] {
  let offsets = new Map<string, number>()
  let warned = false

  function parse(line: string, file: string): LogRecord[] {
    const record = attempt((): unknown => JSON.parse(line))
    if (
      isObject(record) &&
      record.version === FORMAT &&
      Number.isFinite(attempt(() => new Date(Number(record.time)).getTime()))
    ) {
      if (typeof record.kind === 'string' && typeof record.text === 'string') return [record as unknown as LogRecord]
    }
    if (!warned) warn(`${file} has records that are damaged or from a newer mcpmoor; they are left out`)
    warned = true
    return []
  }

  return () => {
    const reached = new Map<string, number>()
    // In this order, a rotation between the two shows one file twice. In the other, it would hide one.
    const opened = [current, earlier].map((file) => ({ file, fd: open(file) })).reverse()
    const records = opened.flatMap(({ file, fd }) => {
      if (fd === undefined) return []
      try {
        const { ino, size } = fstatSync(fd)
        const key = `${ino} ${bytesOf(fd, 0, HEAD_BYTES).toString('latin1')}`
        const start = reached.get(key) ?? offsets.get(key) ?? 0
        const fresh = bytesOf(fd, start, size - start)
        const whole = fresh.subarray(0, fresh.lastIndexOf('\n') + 1)
        reached.set(key, start + whole.length)
        return whole
          .toString()
          .split('\n')
          .flatMap((line) => (line ? parse(line, file) : []))
      } finally {
        closeSync(fd)
      }
    })
    offsets = reached
    return records
  }
}

function open(file: string): number | undefined {
  try {
    return openSync(file, 'r')
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined
    throw new McpmoorError('damaged-state', `a log cannot be read: ${messageOf(error)}`)
  }
}

function bytesOf(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, length))
  return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, position))
}
