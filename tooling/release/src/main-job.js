import { filesystemServer } from '@mcpmoor/testkit/bare'
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { run } from './run.js'

/** Adds a published server, checks its health and calls it, through a launcher such as `['npx', 'mcpmoor']`. */
export async function mainJob([command, ...lead], place, version) {
  const mcpmoor = (...args) => run(command, [...lead, ...args], place)
  const server = filesystemServer('.')
  writeFileSync(join(place.cwd, 'notes.txt'), 'High water at 06:42.\n')
  assert.equal(await mcpmoor('--version'), `${version}\n`)
  await mcpmoor('add', 'files', '--', server.command, ...server.args)
  assert.match(await mcpmoor('list', '--exit-code'), /files.*connected/is)
  assert.match(await mcpmoor('call', 'files', 'read_text_file', 'path=notes.txt'), /High water at 06:42/)
}
