import { inspect } from 'node:util'
import { describe, expect, test } from 'vitest'
import { changePlan, makePlan, resolveLaunch, variablesOf } from './index.ts'

const SECRET = 'tide-mark'
const entry = { type: 'stdio', command: '${PROGRAM}', args: ['${user_config.key}', '${A}'], envFile: '.env' }
const planned = () =>
  makePlan({
    folders: { launch: '/r', top: '/r', root: '/r', state: '/s', cache: '/c' },
    env: { A: SECRET },
    definitions: [{ name: 'a', scope: 'plugin', entry, plugin: { id: 'p@m', root: '/p', data: '/d' } }],
    envFiles: new Map([['/r/.env', { B: SECRET }]]),
    pluginDefaults: new Map([['p@m', { key: SECRET }]]),
    settings: [{ source: 'user', settings: { deniedMcpServers: [{ serverCommand: ['bad', '${A}', '${A}'] }] } }],
  })

describe.each([
  ['a spread', (value) => ({ ...value })],
  ['structuredClone', structuredClone],
  ['a clone of a clone', (value) => structuredClone({ ...structuredClone(value) })],
])('a copy by %s', (_, copy) => {
  test('launches the same', () => {
    const plan = planned()
    const launch = resolveLaunch(copy(plan), copy(plan.servers[0]))
    expect(launch).toMatchObject({ args: [SECRET, SECRET], ownEnv: { B: SECRET } })
    expect(launch).toEqual(resolveLaunch(plan, plan.servers[0]))
  })

  test('keeps the policy', () => {
    const plan = planned()
    expect(() => resolveLaunch(copy(plan), copy(plan.servers[0]), { PROGRAM: 'bad' })).toThrow('deniedMcpServers')
  })

  test('keeps changed variables', () => {
    expect(variablesOf(copy(changePlan(copy(planned()), { variables: { C: '1' } })))).toEqual({ C: '1' })
  })

  test('prints no secret', () => {
    const plan = copy(planned())
    expect(JSON.stringify(plan)).not.toContain(SECRET)
    expect(inspect(plan, { depth: null, showHidden: true, getters: true })).not.toContain(SECRET)
  })
})

test('a plan that went through JSON is refused', () => {
  const plan = JSON.parse(JSON.stringify(planned()))
  expect(() => resolveLaunch(plan, plan.servers[0])).toThrow('has lost its variables and its policy')
})
