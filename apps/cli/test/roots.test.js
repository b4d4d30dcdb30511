import { CLI, closeAfterTest, filesystemServer, sandbox } from '@mcpmoor/testkit'
import { sdkClient } from '@mcpmoor/testkit/sdk-clients'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'

const LIST = 'list_allowed_directories'
const foldersIn = (text) => text.trim().split('\n').slice(1)

function project(entry) {
  const box = sandbox()
  for (const file of ['data/a.txt', 'other/a.txt', '~/notes/a.txt', '~/work/a.txt']) box.write(file, file)
  box.env.WORK = box.at('~/work')
  box.configure({ files: entry })
  return box
}

/** The server's folders through `serve`, once it has taken up the roots: it says so on stderr, which is logged. */
async function served(box, { cwd = box.project, roots } = {}) {
  const answers = roots && { 'roots/list': () => ({ roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) }) }
  const target = { command: process.execPath, args: [CLI, 'serve'], cwd, env: box.env }
  const client = await closeAfterTest(sdkClient('v1', target, answers))
  const folders = async () => foldersIn((await client.call(`files__${LIST}`)).content[0].text)
  await folders()
  await rootsTaken(box, cwd)
  return folders
}

const rootsTaken = (box, cwd) =>
  expect
    .poll(async () => (await box.run(['logs', 'files'], { cwd })).stdout)
    .toMatch(/Updated allowed directories|No valid root/)

const naming = () => project(filesystemServer('./data', '~/notes', '${WORK}', './later'))
const named = (box) => ['data', '~/notes', '~/work'].map(box.at)

test('call and up reach the folders that the entry names, and no other', async () => {
  const box = naming()
  expect(foldersIn((await box.run(['call', 'files', LIST])).stdout)).toEqual(named(box))

  const kept = naming()
  closeAfterTest({ close: () => kept.run(['down']) })
  await kept.run(['up'])
  await rootsTaken(kept)
  expect(foldersIn((await kept.run(['call', 'files', LIST])).stdout)).toEqual(named(kept))
  expect((await kept.run(['call', 'files', 'read_text_file', 'path=a.txt'])).stdout).toBe('data/a.txt')
  expect((await kept.run(['call', 'files', 'read_text_file', `path=${kept.at('other/a.txt')}`])).code).toBe(1)
})

test.each([false, true])('serve reaches the same; the client has roots: %s', async (hasRoots) => {
  const box = naming()
  const folders = await served(box, { roots: hasRoots ? [box.at('other'), box.home] : undefined })
  expect(await folders()).toEqual(named(box))
})

test("a server that names no folder gets the client's, and never the home", async () => {
  const box = project(filesystemServer())
  const folders = await served(box, { cwd: box.home, roots: [box.home, box.root, box.at('other')] })
  await expect.poll(folders).toEqual([box.at('other')])
})

test('the field roots takes the place of the named folders', async () => {
  const box = project({ ...filesystemServer('./data'), roots: ['other', '${WORK}'] })
  expect(await (await served(box))()).toEqual(['other', '~/work'].map(box.at))
})
