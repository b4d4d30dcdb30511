import { constants, existsSync } from 'node:fs'
import { type FileHandle, lstat, mkdir, open, readlink, realpath } from 'node:fs/promises'
import path from 'node:path'
import { McpmoorError, systemCode } from '@mcpmoor/diagnostics'

/** On Linux, a path through here leads to the folder that was opened, whatever has happened to its name since. */
const DESCRIPTORS = '/proc/self/fd'
const CAN_PIN = process.platform === 'linux' && existsSync(DESCRIPTORS)

const swapped = (file: string): McpmoorError =>
  new McpmoorError('denied', `${file} was moved or replaced by a link while it was being opened`)

/** Throws unless what was opened is the file at this real path, and not one that a new link on the way led to. */
export async function checkOpened(handle: FileHandle, real: string): Promise<void> {
  if (CAN_PIN) {
    // A file that an editor has just replaced is still the one that was meant.
    if (![real, `${real} (deleted)`].includes(await readlink(`${DESCRIPTORS}/${handle.fd}`))) throw swapped(real)
    return
  }
  const [opened, now, named] = [await handle.stat(), await realpath(real), await lstat(real)]
  if (now !== real || opened.ino !== named.ino || opened.dev !== named.dev) throw swapped(real)
}

/** Gives `work` a path to the folder at `real` that no link made meanwhile can lead elsewhere. */
export async function inFolder<T>(real: string, work: (folder: string) => Promise<T>): Promise<T> {
  if (!CAN_PIN) {
    if ((await realpath(real)) !== real) throw swapped(real)
    return work(real)
  }
  const handle = await open(real, constants.O_RDONLY | constants.O_DIRECTORY)
  const pinned = `${DESCRIPTORS}/${handle.fd}`
  try {
    await checkOpened(handle, real)
    return await work(pinned)
  } catch (error) {
    const failure = error as Error & { path?: string }
    if (failure.path) failure.path = failure.path.replace(pinned, () => real)
    failure.message = failure.message.replaceAll(pinned, () => real)
    throw failure
  } finally {
    await handle.close()
  }
}

/** Makes the missing folders of a real path, each inside the one before it. */
export async function makeFolderStepwise(real: string): Promise<void> {
  if (existsSync(real) || path.dirname(real) === real) return
  await makeFolderStepwise(path.dirname(real))
  await inFolder(path.dirname(real), (parent) => mkdir(path.join(parent, path.basename(real)))).catch((error) => {
    if (systemCode(error) !== 'EEXIST') throw error
  })
}
