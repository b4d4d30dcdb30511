import { readmeExample } from '@mcpmoor/docs/readme-example'
import { ROOT } from '@mcpmoor/testkit/workspace'
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run } from './run.js'

const WITHOUT_SDK = ['config', 'env', 'scopes', 'tool-schema', 'tool-search'].map((name) => `@mcpmoor/${name}`)
/** These need a model SDK, which is the user's to install. */
const NEEDS_PEER = ['./ai-sdk', './anthropic', './openai']

/** Installs one library, and runs the example in the README that came with it. */
export async function useAlone(name, place) {
  await run('npm', ['install', '--prefix', '.', name], place)
  const { code, output } = readmeExample(join(place.cwd, 'node_modules', name))
  writeFileSync(join(place.cwd, 'example.mjs'), code)
  assert.equal(await run(process.execPath, ['example.mjs'], place), output)
  if (!WITHOUT_SDK.includes(name)) return
  const installed = Object.keys(JSON.parse(readFileSync(join(place.cwd, 'package-lock.json'), 'utf8')).packages)
  assert.deepEqual(
    installed.filter((path) => path.includes('@modelcontextprotocol/')),
    [],
  )
}

/** Compiles an import of every entry point, declarations included: they may need nothing that was not installed. */
export async function compileAgainst(libraries, place) {
  await run('npm', ['install', '--prefix', '.', '@types/node@20', ...libraries.map(({ name }) => name)], place)
  const entries = libraries.flatMap(({ name, manifest }) =>
    Object.keys(manifest.exports)
      .filter((path) => !path.endsWith('.json') && !NEEDS_PEER.includes(path))
      .map((path) => name + path.slice(1)),
  )
  writeFileSync(
    join(place.cwd, 'all.mts'),
    entries.map((entry, at) => `export * as entry${at} from '${entry}'\n`).join(''),
  )
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node']
  await run(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, 'all.mts'], place)
}
