import { existsSync, rmdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { type ClientName } from './formats/clients.ts'
import { type ClientFile, clientFile } from './formats/client-file.ts'
import { isGatewayEntry } from './formats/gateway-entry.ts'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { stringify } from '@mcpmoor/raw-json'
import { editText, readText } from '@mcpmoor/store'
import { foldersUpward, isInside, realPath } from '@mcpmoor/store/internal'
import { type InstallRecord, installRecords, undoFor, undone } from './install-records.ts'

export const GATEWAY_NAME = 'mcpmoor'

export interface Target {
  client: ClientName
  file: string
  /** mcpmoor's own folder. */
  state: string
  dryRun?: boolean
}

function open({ client, file }: Target, text = ''): ClientFile {
  const opened = clientFile(client, text, GATEWAY_NAME, file)
  if (opened.entry === undefined || isGatewayEntry(opened.entry)) return opened
  throw new McpmoorError(
    'already-exists',
    `${file} has a server "${GATEWAY_NAME}" that is not the gateway; nothing was changed`,
    {
      hint: 'rename or remove that entry',
    },
  )
}

/** An edit that cannot be made says in which file. */
function inFile(file: string, edit: () => string): string {
  try {
    return edit()
  } catch (error) {
    if (!(error instanceof McpmoorError)) throw error
    throw new McpmoorError(error.code, `${file}  ${error.message}; nothing was changed`, { hint: error.hint })
  }
}

const without = (opened: ClientFile, text: string, file: string, record?: InstallRecord) =>
  (record && undone(text, record)) ?? inFile(file, () => opened.remove(record?.createdWrapper ?? false))

/** Puts in the entry that `entryFor` makes from the earlier one. Says whether the file had to change. */
export async function putGateway(target: Target, entryFor: (earlier: unknown) => object): Promise<boolean> {
  const { client, file, state, dryRun } = target
  const records = installRecords(state)
  const old = records.read().files[file]
  const newFolder = foldersUpward(path.dirname(file)).findLast((folder) => !existsSync(folder))
  let record: InstallRecord | undefined

  const change = (text: string | undefined) => {
    const opened = open(target, text)
    const entry = entryFor(opened.entry)
    const again = opened.entry !== undefined
    if (again && stringify(opened.entry) === stringify(entry)) return undefined
    const before = again ? without(opened, text ?? '', file, old) : (text ?? '')
    const base = open(target, before)
    const after = inFile(file, () => base.add(entry))
    const [created, createdFolder] = again
      ? [old?.created ?? false, old?.createdFolder]
      : [text === undefined, newFolder]
    record = { client, created, createdFolder, createdWrapper: !base.hasWrapper, undo: undoFor(before, after) }
    return after
  }
  const { changed } = await editText(file, change, { dryRun })
  if (record && !dryRun) await records.update(({ files }) => ({ files: { ...files, [file]: record as InstallRecord } }))
  return changed
}

function removeCreated(file: string, { createdFolder }: InstallRecord): void {
  rmSync(realPath(file))
  if (!createdFolder) return
  try {
    for (const folder of foldersUpward(path.dirname(file))) if (isInside(createdFolder, folder)) rmdirSync(folder)
  } catch {
    // The client has put files of its own there since.
  }
}

/** Takes the entry out, and with it whatever was made only to hold it. Says whether there was one. */
export async function takeGateway(target: Target): Promise<boolean> {
  const { file, state, dryRun } = target
  const records = installRecords(state)
  const record = records.read().files[file]
  const change = (text: string | undefined) => {
    const opened = open(target, text)
    return opened.entry === undefined ? undefined : without(opened, text ?? '', file, record)
  }
  // Taking the lock would make the folders of a client that is not there.
  const { changed } = await editText(file, change, { dryRun: dryRun || !existsSync(file) })
  if (dryRun || !record) return changed
  if (changed && record.created && /^\s*(\{\s*\})?\s*$/.test(readText(file).text ?? '-')) removeCreated(file, record)
  await records.update(({ files }) => ({
    files: Object.fromEntries(Object.entries(files).filter(([other]) => other !== file)),
  }))
  return changed
}
