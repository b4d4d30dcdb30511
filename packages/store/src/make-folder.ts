import { existsSync, mkdirSync } from 'node:fs'
import path from 'node:path'
import { systemCode } from '@mcpmoor/diagnostics'

/** Makes a folder and those above it. Node's `recursive` would report a full or read-only disk as `ENOENT`. */
export function makeFolder(folder: string, mode?: number): void {
  if (existsSync(folder)) return
  if (path.dirname(folder) !== folder) makeFolder(path.dirname(folder), mode)
  try {
    mkdirSync(folder, mode)
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') throw error
  }
}
