import { sandbox } from '@mcpmoor/testkit'
import { renameSync, rmSync } from 'node:fs'
import { basename } from 'node:path'
import { expect, test } from 'vitest'
import { FileChanges } from './file-changes.ts'

function project() {
  const box = sandbox()
  let text = ''
  const write = (...files) => files.forEach((file) => box.write(file, (text += 'x')))
  write('server.js', 'lib/tools.js', 'stubs.js', 'data.json')
  const changes = new FileChanges({ named: [box.at('server.js')], folders: [box.project] })
  const edits = () => [...changes.take(), ...changes.take()].map((file) => basename(file))
  function run(...written) {
    changes.enter('running')
    write(...written)
    changes.enter('stopped')
    return edits()
  }
  return { box, write, changes, edits, run }
}

test('a save by rename is one edit, however often it is done', () => {
  const { box, write, changes, edits } = project()
  for (let round = 0; round < 3; round++) {
    rmSync(box.at('lib/tools.js'))
    expect(changes.take()).toEqual([])
    write('lib/.tools.js.swp', 'lib/tools.js~', 'lib/tools.js.tmp')
    renameSync(box.at('lib/tools.js.tmp'), box.at('lib/tools.js'))
    expect(edits()).toEqual(['tools.js'])
  }
})

test('what the server writes is no edit, even when another copy of it does', () => {
  const { write, edits, run } = project()
  for (let round = 0; round < 2; round++)
    expect(run('data.json', 'cache.js', 'out.log', 'node_modules/a.js')).toEqual([])
  write('data.json', 'tools.json')
  expect(edits()).toEqual(['tools.json'])
})

test('code that the server rewrites at each start does not make it loop', () => {
  const { run } = project()
  expect([run('stubs.js'), run('stubs.js'), run('stubs.js')]).toEqual([['stubs.js'], [], []])
})

test('edits during one run after another all count', () => {
  const { write, edits, run } = project()
  write('lib/tools.js')
  edits()
  for (let round = 0; round < 3; round++) expect(run('server.js', 'lib/tools.js')).toEqual(['server.js', 'tools.js'])
})

test('while a server serves, only its code counts', () => {
  const { write, changes, edits } = project()
  changes.enter('serving')
  write('data.json', 'lib/tools.js')
  expect(edits()).toEqual(['tools.js'])
})

test('code that the server writes again as it was is no edit, and the next edit of it is', () => {
  const { box, write, changes, edits } = project()
  const same = box.read('stubs.js')
  for (const phase of ['running', 'serving']) {
    changes.enter(phase)
    renameSync(box.write('stubs.tmp', same), box.at('stubs.js'))
    expect(edits()).toEqual([])
  }
  write('stubs.js')
  expect(edits()).toEqual(['stubs.js'])
})

test('code that a tool writes is no edit, and a later edit of it is', async () => {
  const { write, changes, edits } = project()
  changes.enter('serving')
  await changes.during(async () => write('stubs.js', 'new.js', 'server.js'))
  expect(edits()).toEqual(['server.js'])
  write('new.js')
  expect(edits()).toEqual(['new.js'])
})
