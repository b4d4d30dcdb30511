// Changes a client's file and keeps the record from which the change is undone.
import { existsSync, rmdirSync, rmSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { editText, readText } from '@mcpmoor/store'
import { foldersUpward, isInside, realPath } from '@mcpmoor/store/internal'
import { removeStandIns } from './claude-code-entries.ts'
import { ClientFile } from './formats/client-file.ts'
import type { ClientName } from './formats/clients.ts'
import { GATEWAY_NAME, isGatewayEntry } from './formats/gateway-entry.ts'
import { type InstallRecord, installRecords, undoFor, undone } from './install-records.ts'
import { restoreEntries } from './own-entries.ts'

export interface Target {
  client: ClientName
  file: string
  /** mcpmoor's own folder. */
  state: string
  dryRun?: boolean
}

function open({ client, file }: Target, text = ''): ClientFile {
  const opened = new ClientFile(client, text, file)
  const entry = opened.entry(GATEWAY_NAME)
  if (entry === undefined || isGatewayEntry(entry)) return opened
  const message = `${file} has a server "${GATEWAY_NAME}" that is not the gateway; nothing was changed`
  throw new McpmoorError('already-exists', message, { hint: 'rename or remove that entry' })
}

/** The earlier bytes or, if the file has been edited since, the earlier entries with those edits. */
function uninstalled(target: Target, text: string, record: InstallRecord | undefined): string {
  const earlier = record && undone(text, record)
  if (earlier !== undefined) return earlier
  const opened = open(target, text)
  if (target.client === 'claude-code') removeStandIns(opened)
  else restoreEntries(opened, record?.entries ?? {})
  opened.set(GATEWAY_NAME, undefined)
  if (record?.createdWrapper) opened.dropEmptyWrapper()
  return opened.text
}

async function saveRecord({ state, file }: Target, record: InstallRecord | undefined): Promise<void> {
  await installRecords(state).update(({ files }) => {
    const { [file]: old, ...others } = files
    if (JSON.stringify(old) === JSON.stringify(record)) return undefined
    return { files: record ? { ...others, [file]: record } : others }
  })
}

/** Lets `arrange` edit the file, under its lock. Says whether the file had to change. */
export async function editClient(
  target: Target,
  arrange: (
    file: ClientFile,
    earlier: InstallRecord | undefined,
  ) => Pick<InstallRecord, 'setup' | 'entries' | 'hasGateway'>,
): Promise<boolean> {
  const { client, file, state, dryRun } = target
  const newFolder = foldersUpward(path.dirname(file)).findLast((folder) => !existsSync(folder))
  let saved: { old: InstallRecord | undefined } | undefined

  const change = async (text: string | undefined) => {
    const old = saved ? saved.old : installRecords(state).read().files[file]
    // What was recorded of a file that has since been deleted does not describe the new one.
    const earlier = text === undefined ? undefined : old
    const opened = open(target, text)
    const before = uninstalled(target, text ?? '', earlier)
    const arranged = arrange(opened, earlier)
    if (dryRun) return opened.text === (text ?? '') ? undefined : opened.text
    // The record comes first, since it will be the only copy of the entries that are taken out.
    await saveRecord(target, {
      client,
      created: earlier?.created ?? text === undefined,
      createdFolder: earlier ? earlier.createdFolder : newFolder,
      createdWrapper: !open(target, before).hasWrapper,
      ...arranged,
      undo: undoFor(before, opened.text),
    })
    saved = { old }
    return opened.text === (text ?? '') ? undefined : opened.text
  }
  try {
    return (await editText(file, change, { dryRun })).changed
  } catch (error) {
    if (saved) await saveRecord(target, saved.old)
    throw error
  }
}

function removeCreated(file: string, { createdFolder }: InstallRecord): void {
  if (existsSync(file)) rmSync(realPath(file))
  if (!createdFolder) return
  try {
    for (const folder of foldersUpward(path.dirname(file))) if (isInside(createdFolder, folder)) rmdirSync(folder)
  } catch {
    // The client has put files of its own there since.
  }
}

/** Undoes an install, and takes out whatever was made only for it. Says whether the file had to change. */
export async function restoreClient(target: Target): Promise<boolean> {
  const { file, state, dryRun } = target
  const record = installRecords(state).read().files[file]
  const change = (text: string | undefined) => (text === undefined ? undefined : uninstalled(target, text, record))
  // Taking the lock would make the folders of a client that is not there.
  const { changed } = await editText(file, change, { dryRun: dryRun || !existsSync(file) })
  if (dryRun || !record) return changed
  const { text = '', problem } = readText(file)
  if (record.created && !problem && /^\s*(\{\s*\})?\s*$/.test(text)) removeCreated(file, record)
  await saveRecord(target, undefined)
  return changed
}
