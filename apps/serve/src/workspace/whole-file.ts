import { randomUUID } from 'node:crypto'
import { access, constants, mkdir, open, rename, rm, stat } from 'node:fs/promises'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { reject } from './workspace-tool.ts'

export const MAX_FILE_BYTES = 32 * 1024 ** 2

/** As far as git looks. */
const BINARY_PROBE_BYTES = 8000

export const isBinary = (bytes: Buffer): boolean => bytes.subarray(0, BINARY_PROBE_BYTES).includes(0)

/** `file` comes from `confine`. A link put there since is not followed, and a named pipe is not waited for. */
export async function readWhole(file: string): Promise<Buffer> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const stats = await handle.stat()
    if (stats.isDirectory()) reject(`${file} is a folder`, 'Use list.')
    if (!stats.isFile()) reject(`${file} is not an ordinary file`)
    if (stats.size > MAX_FILE_BYTES) {
      throw new McpmoorError('limit-exceeded', `${file} has ${stats.size} bytes, and the limit is ${MAX_FILE_BYTES}`)
    }
    return await handle.readFile()
  } finally {
    await handle.close()
  }
}

/** Replaces or creates `file` in one step, so that a crash or a full disk leaves the old content. Keeps its mode. */
export async function writeWhole(file: string, bytes: Buffer): Promise<void> {
  if (bytes.length > MAX_FILE_BYTES) {
    throw new McpmoorError(
      'limit-exceeded',
      `${file} would have ${bytes.length} bytes, and the limit is ${MAX_FILE_BYTES}`,
    )
  }
  const old = await stat(file).catch(() => undefined)
  if (old && !old.isFile()) reject(`${file} is ${old.isDirectory() ? 'a folder' : 'not an ordinary file'}`)
  // A rename would replace a read-only file too.
  if (old) await access(file, constants.W_OK)
  await mkdir(path.dirname(file), { recursive: true })
  const draft = path.join(path.dirname(file), `.mcpmoor-${randomUUID()}`)
  try {
    const handle = await open(draft, 'wx', old?.mode)
    try {
      await handle.writeFile(bytes)
      // Only root may give a file away; anyone else's copy is their own.
      if (old) await handle.chown(old.uid, old.gid).catch(() => {})
      if (old) await handle.chmod(old.mode)
      await handle.sync()
    } finally {
      await handle.close()
    }
    await rename(draft, file)
  } finally {
    await rm(draft, { force: true })
  }
}
