import { libraries } from '@mcpmoor/testkit/workspace'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'

test.each(libraries().filter(({ name }) => ['@mcpmoor/host', '@mcpmoor/serve'].includes(name)))(
  'the README of $name names every run-time export',
  async ({ folder, manifest }) => {
    const readme = readFileSync(join(folder, 'README.md'), 'utf8')
    const sources = Object.values(manifest.exports).flatMap((target) => target['@mcpmoor/source'] ?? [])
    const modules = await Promise.all(sources.map((source) => import(join(folder, source))))
    const names = modules.flatMap((module) => Object.keys(module))
    expect(names.filter((name) => !new RegExp(`\`${name}\\b`).test(readme))).toEqual([])
  },
)
