// `npm run rehearse`: versions and publishes a copy of the checkout to a registry on loopback, then uses it as users will.
import { libraries, publishedPackages } from '@mcpmoor/testkit/workspace'
import assert from 'node:assert/strict'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { checklist } from './checklist.js'
import { WAYS } from './cli-installs.js'
import { compileAgainst, useAlone } from './library-installs.js'
import { mainJob } from './main-job.js'
import { pack } from './pack.js'
import { guardPublish } from './publish-guard.js'
import { startRegistry } from './registry.js'
import { commitAll, copyCheckout, createGround } from './rehearsal-ground.js'
import { run } from './run.js'

const { check, finish } = checklist()
const { env, upstream, emptyFolder, write, close } = await createGround()
const copy = emptyFolder('repository')
let folders = 0
const newPlace = (more) => ({ cwd: emptyFolder(`user-${++folders}`), env: { ...env, ...more } })

async function version() {
  await copyCheckout(copy, env)
  await run('npm', ['run', 'setup'], { cwd: copy, env })
  await run('npm', ['run', 'version-packages'], { cwd: copy, env })
  await commitAll(copy, env, 'Version the packages')
}

async function publish(registry) {
  // npm does not publish without a token, and this registry takes any.
  write('~/.npmrc', `${registry.replace('http:', '')}:_authToken=rehearsal\n`)
  const PATH = [join(copy, 'node_modules', '.bin'), env.PATH].join(delimiter)
  const publishing = { ...env, PATH, npm_config_registry: registry }
  await guardPublish(registry, copy, publishedPackages(copy), publishing)
  await run('npm', ['run', 'release'], { cwd: copy, env: publishing })
  for (const { name, manifest } of publishedPackages(copy)) {
    const listed = await (await fetch(registry + name)).json()
    assert.equal(listed['dist-tags']?.latest, manifest.version, `${name} is not in the registry`)
  }
}

async function useCli(registry) {
  const { folder, manifest } = publishedPackages(copy).find(({ name }) => name === 'mcpmoor')
  const { tarball } = await pack(folder, emptyFolder('packed'), env)
  // The last two do without the rehearsal's registry, so they can get no other package of ours.
  const sources = [
    ['the registry', 'mcpmoor', { npm_config_registry: registry }],
    ['the tarball', `file:${tarball}`],
    ['a git URL', `git+${pathToFileURL(copy)}`],
  ]
  for (const [source, spec, more] of sources) {
    for (const [way, install] of Object.entries(WAYS)) {
      await check(`mcpmoor ${manifest.version} from ${source}, by ${way}`, async () => {
        const place = newPlace(more)
        await mainJob(await install(spec, place), place, manifest.version)
      })
    }
  }
}

async function useLibraries(registry) {
  const place = () => newPlace({ npm_config_registry: registry })
  for (const { name } of libraries(copy)) await check(`${name} alone runs its example`, () => useAlone(name, place()))
  await check('the types of every library compile', () => compileAgainst(libraries(copy), place()))
}

let registry
try {
  registry = await startRegistry(emptyFolder('registry'), upstream, env)
  const { url } = registry
  if ((await check('version', version)) && (await check(`publish to ${url}`, () => publish(url)))) {
    await useCli(url)
    await useLibraries(url)
  }
} finally {
  await registry?.close()
  await close()
}
finish()
