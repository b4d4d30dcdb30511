// `npm run check-packages`: packs each package, and checks the tarball that would be published.
import { publishedPackages } from '@mcpmoor/testkit/workspace'
import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { publint } from 'publint'
import { formatMessage } from 'publint/utils'
import { checklist } from './checklist.js'
import { pack } from './pack.js'
import { run } from './run.js'

function checkContents(files, { exports }) {
  for (const file of ['LICENSE', 'README.md']) assert(files.includes(file), `${file} is missing`)
  const tests = files.filter((file) => /\.test\.|(^|\/)(tests?|fixtures|__snapshots__)\//.test(file))
  assert.deepEqual(tests, [], 'tests are packed')
  if (!exports) return
  const hasSource = (file) =>
    ['ts', 'js'].some((ending) => files.includes(file.replace(/^dist\/(.*)\.js$/, `src/$1.${ending}`)))
  const stale = files.filter((file) => !hasSource(file))
  assert(stale.length === 0, `${stale.join(', ')}: built from a source that is gone; delete dist/ and .turbo/`)
}

async function checkManifest(tarball) {
  const { buffer } = new Uint8Array(readFileSync(tarball))
  const { messages, pkg } = await publint({ pack: { tarball: buffer }, level: 'warning' })
  assert(messages.length === 0, messages.map((message) => formatMessage(message, pkg)).join('\n'))
  assert.doesNotMatch(JSON.stringify(pkg), /"workspace:/, 'a workspace range was not rewritten')
}

const { check, finish } = checklist()
const destination = mkdtempSync(join(tmpdir(), 'mcpmoor-packs-'))
for (const { name, folder, manifest } of publishedPackages()) {
  await check(name, async () => {
    const { tarball, files } = await pack(folder, destination)
    checkContents(files, manifest)
    await checkManifest(tarball)
    // The packages are ES modules only; every Node that they support can also `require` those.
    const attw = ['attw', tarball, '--profile', 'esm-only', '--no-definitely-typed']
    await run('npx', ['--no', '--', ...attw], { cwd: import.meta.dirname })
  })
}
rmSync(destination, { recursive: true })
finish()
