import { mkdtempSync, readdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { RawJson } from '@mcpmoor/raw-json'
import { onTestFinished } from 'vitest'
import { createResultStore, limitResult } from '../src/index.ts'

export const text = (text) => ({ type: 'text', text })
export const log = (lines) => Array.from({ length: lines }, (_, n) => `line ${n} of the build went well`).join('\n')

export function temporaryStore(options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'results-'))
  const clock = { time: 1_800_000_000_000, now: () => clock.time }
  const store = createResultStore({ folder, clock, ...options })
  onTestFinished(() => {
    store.close()
    rmSync(folder, { recursive: true })
  })

  /** All of a saved result, a page at a time. */
  async function pages(id, request = {}) {
    const all = []
    for (let offset = 0; offset !== undefined; offset = all.at(-1).nextOffset)
      all.push(await store.read('me', id, { ...request, offset }))
    return all.map((page) => page.text)
  }
  const files = () => readdirSync(folder, { recursive: true }).filter((name) => name.includes('.'))
  const limit = (result, more = {}) => limitResult(RawJson.from(result), { store, owner: 'me', ...more })
  return { store, folder, clock, pages, files, limit }
}
