import { canonicalFolder } from '@mcpmoor/store/internal'
import { choicesFile } from './choices-file.ts'
import type { PlanOptions } from './options.ts'
import { Reading } from './reading.ts'
import { findPlaces } from './snapshot.ts'
import { readUserFile } from './user-file.ts'

export interface TrustResult {
  folder: string
  /** mcpmoor's own file, where trust is kept. */
  file: string
  changed: boolean
  /** Whether the folder is trusted now. */
  trusted: boolean
  /** The file in which Claude Code trusts the folder. Only that program's user can take this back. */
  alsoTrustedIn?: string
}

/**
 * Trusts the project's folder or, with `false`, takes that back. Claude Code's own flag is left alone, since it would
 * also let that program run the repository's hooks.
 */
export async function trust(options: PlanOptions, wanted = true): Promise<TrustResult> {
  const { folders, locations } = findPlaces(options)
  const isThis = (folder: string) => canonicalFolder(folder) === canonicalFolder(folders.root)
  const store = choicesFile(folders.state)
  let changed = false
  await store.update((state) => {
    changed = state.trusted.some(isThis) !== wanted
    if (!changed) return undefined
    return {
      ...state,
      trusted: wanted ? [...state.trusted, folders.root] : state.trusted.filter((folder) => !isThis(folder)),
    }
  })
  const byClaude = readUserFile(new Reading(), locations.userFile, folders.root).trusted.some(isThis)
  return {
    folder: folders.root,
    file: store.file,
    changed,
    trusted: wanted || byClaude,
    ...(byClaude && { alsoTrustedIn: locations.userFile }),
  }
}
