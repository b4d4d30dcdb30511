import type { Plan } from '@mcpmoor/scopes'
import { join } from 'node:path'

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
