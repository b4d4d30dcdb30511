import { libraries } from '@mcpmoor/testkit/workspace'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'

test.each(libraries())('the README of $name names every run-time export', async ({ folder, manifest }) => {
  const readme = readFileSync(join(folder, 'README.md'), 'utf8')
  const sources = Object.entries(manifest.exports)
    .filter(([path]) => path !== './internal')
    .flatMap(([, target]) => target['@mcpmoor/source'] ?? [])
  const modules = await Promise.all(sources.map((source) => import(join(folder, source))))
  const names = modules.flatMap((module) => Object.keys(module))
  const inCode = new Set(readme.match(/```[^]*?```|`[^`]*`/g).flatMap((code) => code.split(/\W+/)))
  expect(names.filter((name) => !inCode.has(name))).toEqual([])
})

test.each(libraries().filter(({ manifest }) => './internal' in manifest.exports))(
  'the README of $name says that its internal entry point may change',
  ({ name, folder }) => {
    expect(readFileSync(join(folder, 'README.md'), 'utf8')).toMatch(
      new RegExp(`${name}/internal.*outside the version promise`),
    )
  },
)
