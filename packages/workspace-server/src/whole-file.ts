import { constants, open, stat } from 'node:fs/promises'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { restoreTornFile, writeAtomic } from '@mcpmoor/store'
import { invalidArguments } from './access.ts'
import { checkOpened, inFolder, makeFolderStepwise } from './open-folder.ts'

export const MAX_FILE_BYTES = 32 * 1024 ** 2

/** As far as git looks. */
const BINARY_PROBE_BYTES = 8000

export const isBinary = (bytes: Buffer): boolean => bytes.subarray(0, BINARY_PROBE_BYTES).includes(0)

/** `file` is a real path. A link put there since is not followed, and a named pipe is not waited for. */
export async function readWhole(file: string): Promise<Buffer> {
  const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    await checkOpened(handle, file)
    const stats = await handle.stat()
    if (stats.isDirectory()) invalidArguments(`${file} is a folder`, 'Use list.')
    if (!stats.isFile()) invalidArguments(`${file} is not an ordinary file`)
    if (stats.size > MAX_FILE_BYTES) {
      throw new McpmoorError('limit-exceeded', `${file} has ${stats.size} bytes, and the limit is ${MAX_FILE_BYTES}`)
    }
    return restoreTornFile(file) ?? (await handle.readFile())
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
  if (old && !old.isFile()) invalidArguments(`${file} is ${old.isDirectory() ? 'a folder' : 'not an ordinary file'}`)
  await makeFolderStepwise(path.dirname(file))
  await inFolder(path.dirname(file), (folder) =>
    writeAtomic(path.join(folder, path.basename(file)), bytes, { mode: 0o666, followLinks: false }),
  )
}
