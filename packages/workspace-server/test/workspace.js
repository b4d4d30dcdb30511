import { mkdirSync, symlinkSync } from 'node:fs'
import { dirname } from 'node:path'
import { needsPosix, sandbox } from '@mcpmoor/testkit'
import { workspaceServer } from '../src/index.ts'

/** The tools on a temporary project. A file given as `{ link }` is a symbolic link to that path of the sandbox. */
export function workspace(files = {}, { roots = ['.'], env, restrictions = () => ({}) } = {}) {
  needsPosix('symbolic links and sh')
  const box = sandbox()
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(box.at(name)), { recursive: true })
    if (typeof content.link === 'string') symlinkSync(box.at(content.link), box.at(name))
    else box.write(name, content)
  }
  const server = workspaceServer({
    roots: () => roots.map((root) => box.at(root)),
    shell: true,
    env: { ...box.env, ...env?.(box) },
    restrictions: () => restrictions(box),
  })
  const call = async (name, args, options) => (await server.call(name, args, options)).content[0].text
  return {
    box,
    server,
    call,
    read: (path) => call('read', { path: box.at(path) }),
    write: (path, content = 'changed') => call('write', { path: box.at(path), content }),
  }
}
