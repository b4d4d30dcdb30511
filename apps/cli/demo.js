// Runs the main job against the published filesystem server, in a temporary home that is removed afterwards.
import { filesystemServer, sandbox } from '@mcpmoor/testkit/bare'
import { once } from 'node:events'

const box = sandbox()

async function show(purpose, args, expectedCode = 0) {
  console.log(`\n# ${purpose}\n$ mcpmoor ${args.join(' ')}`)
  const [code] = await once(box.spawn(args, { stdio: ['ignore', 'inherit', 'inherit'] }), 'close')
  if (code !== expectedCode) throw new Error(`mcpmoor ${args[0]} exited with ${code}`)
}

try {
  box.write('notes.txt', 'High water at 06:42.\nCheck the mooring lines.\n')
  const { command, args } = filesystemServer('.')
  await show('Add a server', ['add', 'files', '--', command, ...args])
  await show('See its health', ['list'])
  await show('Look at one of its tools', ['tools', 'files', 'read_text_file'])
  await show('Call it', ['call', 'files', 'read_text_file', 'path=notes.txt'])
  await show('A mistake is caught before anything runs', ['call', 'files', 'read_text_file', 'pth=notes.txt'], 2)
} finally {
  await box.close()
}
