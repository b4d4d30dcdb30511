import { expect, test } from 'vitest'
import { faultRun } from '../src/run/fault-run.js'

test.skipIf(process.platform === 'win32').each(['stdio', 'http'])(
  'on %s, every call ends once and rightly while servers and the config fail',
  async (front) => {
    const run = await faultRun({ front, seed: 1, calls: 800, faultEvery: 24, editEvery: 80 })
    expect(run.problems).toEqual([])
    expect(run.calls).toBeGreaterThanOrEqual(800)
    expect(Object.keys(run.faults).length).toBeGreaterThanOrEqual(5)
  },
  240_000,
)
