import type { SandboxSettings } from '@mcpmoor/config'
import { stateFile } from '@mcpmoor/store'

const MAX_SAVED = 5
const KEPT_MS = 24 * 60 * 60 * 1000

interface Explained {
  message: string
  hint: string
}

/** It lies beside the data folder, where the server cannot reach it. */
const fileOf = (dataFolder: string) =>
  stateFile<{ settings: string; denials: (Explained & { time: number })[] }>(`${dataFolder}.denied.json`, {
    version: 1,
    empty: () => ({ settings: '', denials: [] }),
    isValid: ({ denials }) => Array.isArray(denials),
  })

/** What a server was denied shortly before it failed, in the last day and under these settings. */
export function savedDenials(dataFolder: string, settings: SandboxSettings): (Explained & { time: number })[] {
  const saved = fileOf(dataFolder).read()
  return saved.settings === JSON.stringify(settings)
    ? saved.denials.filter(({ time }) => time > Date.now() - KEPT_MS)
    : []
}

export async function saveDenials(dataFolder: string, settings: SandboxSettings, denials: Explained[]): Promise<void> {
  await fileOf(dataFolder).update(() => {
    const earlier = savedDenials(dataFolder, settings).filter(
      (old) => !denials.some(({ message }) => message === old.message),
    )
    const all = [...earlier, ...denials.map((denial) => ({ ...denial, time: Date.now() }))]
    return { settings: JSON.stringify(settings), denials: all.slice(-MAX_SAVED) }
  })
}
