import { filesystemServer, sandbox, stdioServer } from '@mcpmoor/testkit'
import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'

const REPOSITORY = join(import.meta.dirname, '../../..')

const RIGHT = [
  `const text: string | undefined = (await host.call('files', 'read_text_file', { path: 'a', head: 1 })).value.structuredContent?.content`,
  `await host.call('files', 'list_allowed_directories')`,
  `await host.call('srv', 'pid', {}, { timeoutMs: 5 })`,
  `await host.call('srv', 'odd', { 'a-b': 'x' })`,
  `await host.call('untyped', 'anything', { at: 'all' })`,
  `await host.call(String(1), String(2))`,
  `await host.call('files', String(2), { any: 1 })`,
  `await host.call(String(1), 'anything')`,
  `await host.call('srv', Math.random() > 0.5 ? 'pid' : 'cwd')`,
  `const content: string = toolResultJson(await host.call('files', 'read_text_file', { path: 'a' })).content`,
]
const WRONG = [
  `await host.call('files', 'read_text_file', { path: 1 })`,
  `await host.call('files', 'read_text_file', { path: 'a', haed: 1 })`,
  `await host.call('files', 'read_text_file', { head: 1 })`,
  `await host.call('files', 'read_text_file')`,
  `await host.call('srv', 'echo', { value: 'x' })`,
  `await host.call('srv', 'odd', { 'a-b': 'z' })`,
  `const size: number | undefined = (await host.call('files', 'read_text_file', { path: 'a' })).value.structuredContent?.content`,
  `escaped()`,
  `await host.call('files', 'read_txet_file', { path: 'a' })`,
  `await host.call('srv', 'pdi')`,
  `await host.call('srv', 'read_text_file', { path: 'a' })`,
]

test('the output makes host.call typed, against the built declarations', async () => {
  const box = sandbox()
  const description = '*/ declare global { function escaped(): void } /*'
  const odd = {
    name: 'odd',
    description,
    inputSchema: { type: 'object', properties: { 'a-b': { enum: ['x', 'y'], description } } },
  }
  box.configure({ files: filesystemServer('.'), srv: stdioServer('--tools', JSON.stringify([odd])) })
  expect((await box.run(['types', '-o', 'src/tools.ts'])).code).toBe(0)
  mkdirSync(box.at('node_modules/@mcpmoor'), { recursive: true })
  symlinkSync(join(REPOSITORY, 'packages/host'), box.at('node_modules/@mcpmoor/host'), 'junction')
  box.write('package.json', { type: 'module' })
  const lines = [
    `import { openHost, toolResultJson } from '@mcpmoor/host'`,
    `const host = await openHost({ cwd: '.', env: {} })`,
    ...RIGHT,
    ...WRONG,
  ]
  const program = ts.createProgram([box.write('src/main.ts', lines.join('\n')), box.at('src/tools.ts')], {
    strict: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    types: [],
  })
  const refused = ts
    .getPreEmitDiagnostics(program)
    .map(({ file, start }) => file.text.split('\n')[file.getLineAndCharacterOfPosition(start).line])
  expect(refused).toEqual(WRONG)
})

test("a failed server, or somebody's own file, leaves the file as it was", async () => {
  const box = sandbox()
  box.configure({ srv: stdioServer(), broken: stdioServer('--fail', 'no anchor') })
  const { stdout } = await box.run(['types', 'srv'])
  box.write('tools.ts', stdout)
  expect((await box.run(['types', 'srv', '-o', 'tools.ts'])).code).toBe(0)
  expect(await box.run(['types', '-o', 'tools.ts'])).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('no anchor'),
  })
  box.write('mine.ts', 'export const mine = 1')
  expect((await box.run(['types', 'srv', '-o', 'mine.ts'])).code).toBe(2)
  expect([box.read('tools.ts'), box.read('mine.ts')]).toEqual([stdout, 'export const mine = 1'])
})
