import { existsSync, rmSync, utimesSync } from 'node:fs'
import path from 'node:path'
import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { loadPlan } from '../../loader/src/index.ts'
import { parseLockFile } from '../src/lock-file.ts'
import { neededPlaces } from '../src/npm/check-tree.ts'
import { noteUse, usersFolder } from '../src/npm/installed.ts'
import { damagedFile, writeInventory } from '../src/npm/inventory.ts'
import { bringSavedData } from '../src/npm/saved-data.ts'
import { uninstall } from '../src/npm/uninstall.ts'
import { digestOf } from '../src/pin-summary.ts'

const daysAgo = (file, days) => utimesSync(file, ...Array(2).fill(Date.now() / 1000 - days * 86_400))

/** A state folder with installs as npm would leave them, each for a lock file of its own. */
function installs() {
  const box = sandbox()
  const plan = { folders: { state: box.at('state'), home: box.home } }
  function install(name, { days = 0, locked = true } = {}) {
    const folder = box.at(`state/packages/npm-${name}`)
    const record = { package: { type: 'npm', requested: [name], tree: {} } }
    const lockFile = box.write(`${name}.json`, { version: 1, servers: { s: record } })
    const { pin } = parseLockFile(box.read(lockFile), lockFile).value.servers.get('s')
    box.write(`${folder}/node_modules/a/lib/index.js`, 'code')
    writeInventory(folder)
    const marker = box.write(`state/packages/${name}.json`, { version: 1, pin, folder: `npm-${name}` })
    noteUse(folder, lockFile)
    for (const file of [folder, marker, path.join(usersFolder(folder), digestOf(lockFile))]) daysAgo(file, days)
    if (!locked) box.write(lockFile, { version: 1, servers: {} })
    return { folder, pin, lockFile }
  }
  return { box, plan, install }
}

test('a start finds a file that is gone, a full check also one that has changed, and neither minds a new one', () => {
  const { box, install } = installs()
  const { folder } = install('a')
  const file = path.join(folder, 'node_modules/a/lib/index.js')
  const found = () => ['names', 'contents'].map((check) => damagedFile(folder, check))
  box.write(`${folder}/node_modules/a/lib/memory.jsonl`, 'data')
  expect(found()).toEqual([undefined, undefined])
  box.write(file, 'edoc')
  expect(found()).toEqual([undefined, file])
  rmSync(file)
  expect(found()).toEqual([file, file])
  rmSync(`${folder}/node_modules/a`, { recursive: true })
  expect(found()).toEqual([file, file])
})

test('an install goes once no lock has it and it is long unused, and what its server saved stays', () => {
  const { box, plan, install } = installs()
  const all = {
    locked: install('locked', { days: 400 }),
    conflict: install('conflict', { days: 400 }),
    recent: install('recent', { days: 13, locked: false }),
    old: install('old', { days: 15, locked: false }),
    killed: { folder: path.dirname(box.write('state/packages/npm-killed/package.json', {})) },
    running: { folder: path.dirname(box.write('state/packages/npm-running/package.json', {})) },
  }
  daysAgo(all.killed.folder, 2)
  box.write(all.conflict.lockFile, '<<<<<<< HEAD')
  box.write(`${all.recent.folder}/node_modules/a/memory.jsonl`, 'data')
  const left = () => Object.keys(all).filter((name) => existsSync(all[name].folder))
  expect([uninstall(plan, all.locked.pin), left()]).toEqual([[], ['locked', 'conflict', 'recent', 'running']])
  const [{ saved }] = uninstall(plan, all.recent.pin)
  expect([left(), box.read(`${saved}/node_modules/a/memory.jsonl`)]).toEqual([
    ['locked', 'conflict', 'running'],
    'data',
  ])
})

test('a new install gets the latest data that its package saved under npx or in another install, and no code', async () => {
  const { box, install } = installs()
  const [old, { folder }] = [install('old'), install('new')]
  const npx = box.at('~/.npm/_npx/0123/node_modules/a')
  daysAgo(box.write(`${npx}/lib/memory.jsonl`, 'earlier'), 1)
  box.write(`${npx}/notes.db`, 'notes')
  for (const name of ['memory.jsonl', 'cache.js']) box.write(`${old.folder}/node_modules/a/lib/${name}`, 'later')
  const plan = await loadPlan({ cwd: box.project, env: box.env })
  bringSavedData({ plan, launch: { env: {}, ownEnv: {} }, line: { variables: {} } }, folder, ['a@1'])
  const at = (name) => `${folder}/node_modules/a/${name}`
  expect([box.read(at('lib/memory.jsonl')), box.read(at('notes.db'))]).toEqual(['later', 'notes'])
  expect(existsSync(at('lib/cache.js'))).toBe(false)
})

test.each([
  ['^1.0.0', { version: '1.2.0' }, true],
  ['^1.0.0', { version: '0.9.0' }, false],
  ['*', { name: 'other', version: '1.0.0' }, false],
  ['npm:c@1', { name: 'c', version: '1.0.0' }, true],
  ['npm:c@1', { version: '1.0.0' }, false],
  ['^1.0.0', { version: '1.0.0', urlIn: 'node_modules/a' }, false],
  ['github:a/b', { version: '1.0.0' }, false],
])('where a package asks for b@%s, a lock may have %j: %s', (spec, node, isAllowed) => {
  const box = sandbox()
  box.write('node_modules/a/package.json', { dependencies: { b: spec } })
  box.write('node_modules/b/package.json', {})
  const tree = { 'node_modules/a': { version: '1.0.0' }, 'node_modules/b': node }
  const follow = () => neededPlaces({ server: { name: 's' } }, box.project, { requested: ['a'], tree, urls: new Map() })
  if (isAllowed) expect([...follow()]).toEqual(Object.keys(tree))
  else expect(follow).toThrow('where a asks for b@')
})
