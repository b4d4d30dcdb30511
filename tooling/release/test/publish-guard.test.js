import { expect, test } from 'vitest'
import { assertOnlyTarget } from '../src/publish-guard.js'

const LOCAL = 'http://127.0.0.1:4873/'
const OTHER = 'https://registry.example.com/'

const guard = (registry, publishConfig, values) => () =>
  assertOnlyTarget(registry, [{ name: 'mcpmoor', publishConfig }], [{ source: 'npm', values }])

test('a rehearsal may publish when everything names its own registry', () => {
  expect(guard(LOCAL, { access: 'public' }, { registry: LOCAL })).not.toThrow()
})

test.each([
  ['a registry that is not on loopback', OTHER, undefined, { registry: OTHER }],
  ["a manifest's registry", LOCAL, { registry: OTHER }, { registry: LOCAL }],
  ["a manifest's scoped registry", LOCAL, { '@mcpmoor:registry': OTHER }, { registry: LOCAL }],
  ['another configured registry', LOCAL, undefined, { registry: OTHER }],
  ['a configured scope', LOCAL, undefined, { registry: LOCAL, '@mcpmoor:registry': OTHER }],
  ['no configured registry', LOCAL, undefined, {}],
])('a rehearsal is stopped by %s', (_, ...setting) => {
  expect(guard(...setting)).toThrow('Nothing was published')
})
