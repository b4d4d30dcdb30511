import { sandbox } from '@mcpmoor/testkit'
import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { describe, expect, test } from 'vitest'
import { summarize } from './report.js'

const bench = (...args) =>
  promisify(execFile)(process.execPath, [
    join(import.meta.dirname, 'main.js'),
    '--peers=none',
    '--rounds=1',
    '--calls=10',
    '--json',
    ...args,
  ])

describe.skipIf(process.platform === 'win32')('with `ps`', () => {
  test('every part that installs nothing gives its figures', { timeout: 180_000 }, async () => {
    const tool = { name: 'tide', description: 'Tells the time of high water.', inputSchema: { type: 'object' } }
    const parts = ['help', 'add', 'call', 'up', 'gateway', 'http', 'search', 'script']
    const { stdout } = await bench(...parts, '--catalog', sandbox().write('catalog.json', { 'harbour office': [tool] }))
    const { rows } = JSON.parse(stdout)
    expect(rows).toHaveLength(27)
    for (const { values } of rows) expect(values.mcpmoor).toBeGreaterThan(0)
  })

  test.runIf(process.features.typescript)('a warm call runs no more of our code than the docs say', async () => {
    const [functions, files] = JSON.parse((await bench('path')).stdout).rows
    expect(functions.values.mcpmoor).toBeLessThanOrEqual(113)
    expect(files.values.mcpmoor).toBeLessThanOrEqual(36)
    expect(files.values.mcpmoor).toBeGreaterThan(10)
  })

  test('a wrong reply is a failure, and no figure', async () => {
    const failed = await bench('call', '--cli', sandbox().write('quick.js', 'console.log("no")')).catch(
      (error) => error,
    )
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('call, mcpmoor: wrong reply: "no"') })
    expect(JSON.parse(failed.stdout).rows).toEqual([])
  })
})

test('a ratio is the median over rounds, and a rate is better when higher', () => {
  const rounds = (...values) => values.map((value) => ({ time: value, rate: value }))
  const figures = { time: { unit: 'ms', target: 1.5 }, rate: { unit: '/s', target: 1.5 } }
  const samples = { floor: rounds(1, 10, 100), mcpmoor: rounds(2, 90, 100), peer: rounds(95, 95, 95) }
  expect(summarize({ figures }, samples)).toMatchObject([
    { values: { mcpmoor: 90 }, ratios: { mcpmoor: 2 }, missed: true, behind: [] },
    { missed: false, behind: ['peer'] },
  ])
})
