import { CLI, closeAfterTest, filesystemServer, memoryServer, needsPosix, sandbox, stdioServer } from '@mcpmoor/testkit'
import { execFileSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { dirname } from 'node:path'
import { expect, test } from 'vitest'

function project(settings) {
  const box = sandbox()
  box.configure({ 'my-server': stdioServer(), gone: { command: 'no-such-program-here' } })
  if (settings) box.write('~/.claude/settings.json', settings)
  return { box, run: (input, ...options) => box.run(['run', '-', ...options], { input }) }
}

test('a TypeScript file copies between published servers, with no question', async () => {
  const box = sandbox()
  box.configure({ files: filesystemServer(box.project), memory: memoryServer(box.at('memory.jsonl')) })
  const path = box.write('fact.txt', 'High water is at noon')
  box.write(
    'copy.ts',
    `const { content }: { content: string } = await tools.files.read_text_file({ path: ${JSON.stringify(path)} })
     await tools.memory.create_entities({ entities: [{ name: 'tide', entityType: 'fact', observations: [content] }] })
     console.log('copied')
     return (await tools.memory__read_graph()).entities[0].observations`,
  )
  const { code, stdout, stderr } = await box.run(['run', 'copy.ts'])
  expect(stderr).toBe('copied\n')
  expect(stdout).toBe('["High water is at noon"]\n')
  expect(code).toBe(0)
})

test('--json gives the value, the log and the calls', async () => {
  const { stdout } = await project().run(
    'console.log(1); return tools.my_server.raw_arguments({ id: 2n ** 64n })',
    '--json',
  )
  expect(stdout).toContain('"value":{"id":18446744073709551616}')
  expect(JSON.parse(stdout)).toMatchObject({ logs: ['1'], calls: [{ tool: 'raw_arguments', status: 'done' }] })
})

test.each([
  ['\nnull.a', 1, 'script-error'],
  ['\nawait tools.my_server.error({ message: "no" })', 1, 'script-error'],
  ['\nawait tools.my_server.sleep({ ms: 600000 })', 1, 'timeout'],
  ['\nawait tools.my_server.ecko()', 2, 'unknown-tool'],
  ['\nawait tools.nobody.echo()', 2, 'unknown-server'],
  ['\nawait tools["http://127.0.0.1:1/mcp"].echo()', 2, 'unknown-server'],
  ['\nawait tools.gone.echo()', 3, 'connection-failed'],
  ['\nawait tools.my_server.pid()', 4, 'denied'],
  ['\nawait tools.my_server.cwd()', 4, 'denied'],
])('%j exits with %i', async (script, exit, reason) => {
  const { run } = project({ permissions: { ask: ['mcp__my-server__pid'], deny: ['mcp__my-server__cwd'] } })
  const { code, json, stderr } = await run(script, '--json', ...(reason === 'timeout' ? ['--timeout', '100ms'] : []))
  expect(json.error).toMatchObject({ code: reason, line: 2 })
  expect(stderr).toContain('error: The script failed at line 2')
  expect(code).toBe(exit)
})

test('a script can search and describe', async () => {
  const { stdout } = await project().run('return describe((await search("echo"))[0].name)')
  expect(stdout).toContain('tools["my-server"].echo(args: Arguments)')
})

test('a server that is up keeps its state from run to run', async () => {
  needsPosix('the daemon')
  const { box, run } = project()
  await box.run(['up', 'my-server'])
  closeAfterTest({ close: () => box.run(['down']) })
  await run('await Promise.all([tools.my_server.counter(), tools.my_server.counter()])')
  expect((await run('return tools.my_server.counter()')).stdout).toBe('3\n')
})

test('a copy of the bundle runs scripts with no package beside it', () => {
  const box = sandbox()
  cpSync(dirname(CLI), box.at('copy'), { recursive: true })
  const options = { input: 'return 6 * (7 as number)', env: box.env, cwd: box.project, encoding: 'utf8' }
  expect(execFileSync(process.execPath, [box.at('copy/mcpmoor.js'), 'run', '-'], options)).toBe('42\n')
})
