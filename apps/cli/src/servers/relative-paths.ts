import type { Added } from '@mcpmoor/loader'
import { existsSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'

/** Tells of a path that was typed from the working folder, when the server will run in another. */
export function relativePathWarning({ entry, folders: { launch, base } }: Added): string | undefined {
  if (entry.type !== 'stdio' || base === launch) return undefined
  // For a server of every project, `.` is how to say "this project".
  const isPath = (word: string) => /[./\\]/.test(word) && !isAbsolute(word) && (base !== undefined || word !== '.')
  const at = [entry.command, ...(entry.args ?? [])].findIndex((word) => isPath(word) && existsSync(join(launch, word)))
  if (at < 0) return undefined
  const [field, place] = [at === 0 ? 'the command' : `args[${at - 1}]`, base ?? 'whichever folder you work in']
  return `${field} is a path from this folder, but the server runs in ${place}; give the full path, with --replace`
}
