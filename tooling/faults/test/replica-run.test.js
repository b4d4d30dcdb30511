import { needsProgram } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { replicaRun } from '../src/replicas/replica-run.js'

test('through nginx, no call is doubled, hung or misdirected, and no sign-in lost, while replicas and Valkey fail', async () => {
  for (const program of ['valkey-server', 'nginx']) needsProgram(program)
  const faults = ['kill', 'valkey-restart', 'drain']
  const run = await replicaRun({ seed: 1, calls: 1000, users: 9, faults, tokenSeconds: 2 })
  expect(run.problems).toEqual([])
  expect(run.calls).toBeGreaterThanOrEqual(1000)
  expect(run.causes['store away']).toBeGreaterThan(0)
}, 240_000)
