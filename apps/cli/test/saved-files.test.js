import { CLI, needsPosix, sandbox, stdioServer } from '@mcpmoor/testkit'
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { expect, test } from 'vitest'

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)
const image = (data, mimeType = 'image/png') => ({ type: 'image', data, mimeType })
const CALL = ['call', 's', 'draw', '--save-images', 'out']

function drawing(...content) {
  const box = sandbox()
  box.configure({ s: stdioServer('--tools', JSON.stringify([{ name: 'draw', result: { content } }])) })
  const files = () => readdirSync(box.at('out')).map((name) => [name, readFileSync(box.at(`out/${name}`))])
  return { box, files: () => Object.fromEntries(files()) }
}

test('odd base64 and a wrong type give the right file, and no file is replaced', async () => {
  const { box, files } = drawing(
    image(`data:image/png;base64,${PNG.toString('base64')}`),
    image(PNG.subarray(0, 10).toString('base64') + PNG.subarray(10).toString('base64url')),
    { type: 'resource', resource: { uri: 'a://b', blob: PNG.toString('base64'), mimeType: 'image/jpeg' } },
  )
  box.write('out/draw-1.png', 'mine')
  await box.run(CALL)
  expect(files()).toEqual({
    'draw-1.png': Buffer.from('mine'),
    'draw-2.png': PNG,
    'draw-3.png': PNG,
    'draw-4.png': PNG,
  })
})

test('data that is no base64 is printed, and not saved', async () => {
  const { box, files } = drawing(image('Error: no screen!'), image(''))
  const { stdout, stderr } = await box.run(CALL)
  expect(files()).toEqual({})
  expect(stdout).toContain('Error: no screen!')
  expect(stderr).toContain('its data is not base64')
})

test('an image that is cut short is not given the name of an image', async () => {
  const { box, files } = drawing(image(PNG.subarray(0, 40).toString('base64')))
  expect((await box.run(CALL)).stderr).toContain('cut short')
  expect(files()).toEqual({ 'draw-1.bin': PNG.subarray(0, 40) })
})

test('a write that stops half-way leaves no file', () => {
  needsPosix('a limit on file size')
  const { box, files } = drawing({ type: 'audio', data: 'AAAA'.repeat(15_000), mimeType: 'audio/wav' })
  const limited = ['-c', 'ulimit -f 20 && exec "$@"', 'sh', process.execPath, CLI, ...CALL]
  const { stderr } = spawnSync('sh', limited, { cwd: box.project, env: box.env, encoding: 'utf8' })
  expect(stderr).toContain("cannot save the result's files")
  expect(files()).toEqual({})
})
