import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { run } from './run.js'

/** Throws unless `registry` is on loopback, and nothing in these manifests or settings names another. */
export function assertOnlyTarget(registry, manifests, settings) {
  const refuse = (why) => {
    throw new Error(`Nothing was published: ${why}.`)
  }
  if (new URL(registry).hostname !== '127.0.0.1') refuse(`${registry} is not on loopback`)
  for (const { name, publishConfig = {} } of manifests) {
    if (Object.keys(publishConfig).some((key) => key.endsWith('registry')))
      refuse(`${name} names a registry of its own`)
  }
  for (const { source, values } of settings) {
    const targets = [values.registry, values['@mcpmoor:registry'] ?? registry]
    for (const target of targets) if (target !== registry) refuse(`${source} would publish to ${target}`)
  }
}

/** Asks npm and pnpm themselves where they would publish from the root, and from each folder with settings of its own. */
export async function guardPublish(registry, root, packages, env) {
  const settings = []
  const apart = packages.map(({ folder }) => folder).filter((folder) => existsSync(join(folder, '.npmrc')))
  for (const cwd of [root, ...apart]) {
    for (const tool of ['npm', 'pnpm']) {
      const values = JSON.parse(await run(tool, ['config', 'list', '--json'], { cwd, env }))
      settings.push({ source: `${tool} in ${cwd}`, values })
    }
  }
  assertOnlyTarget(
    registry,
    packages.map(({ manifest }) => manifest),
    settings,
  )
}
