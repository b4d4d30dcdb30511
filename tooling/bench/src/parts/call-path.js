// @ts-check
// How much of our own code one warm call_tool runs, by V8's precise coverage of the source.
/** @import { Profiler } from 'node:inspector' */
import { equal } from 'node:assert/strict'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { pathToFileURL } from 'node:url'
import { stdioClient } from '../client.js'
import { program } from '../stage.js'

/** A timer may run beside a call, so the smallest of these counts is taken. */
const CALLS = 20

export const callPath = {
  needs: 'runsFromSource',
  rounds: 1,
  figures: {
    functions: { label: 'path: functions that one call_tool runs', unit: '' },
    files: { label: 'path: files that they are in', unit: '' },
    calls: { label: 'path: calls of those functions', unit: '' },
  },
  /** @param {unknown} _subject @param {{ cli: string }} options @param {ReturnType<typeof import('../stage.js').createStage>} stage */
  async measure(_subject, { cli }, stage) {
    const counter = `--import=${pathToFileURL(program('count-functions')).href}`
    const child = stage.start(['--conditions=@mcpmoor/source', counter, join(cli, '../../src/bin.ts'), 'serve'])
    const client = stdioClient(child)
    const report = stage.at('coverage.json')
    await client.initialize()
    await client.tools()

    async function countOneCall() {
      equal(await client.call('call_tool', { name: 'srv__echo', arguments: { text: 'hi' } }), 'hi')
      child.kill('SIGUSR2')
      while (!existsSync(report)) await delay(1)
      /** @type {Profiler.ScriptCoverage[]} */
      const scripts = JSON.parse(readFileSync(report, 'utf8'))
      rmSync(report)
      const byFile = scripts
        .filter(({ url }) => url.endsWith('.ts'))
        .map(({ functions }) => functions.flatMap(({ ranges }) => ranges[0]?.count || []))
        .filter((counts) => counts.length > 0)
      const counts = byFile.flat()
      return { functions: counts.length, files: byFile.length, calls: counts.reduce((sum, count) => sum + count) }
    }

    const samples = []
    while (samples.length < CALLS) samples.push(await countOneCall())
    return samples.sort((a, b) => a.functions - b.functions)[0]
  },
}
