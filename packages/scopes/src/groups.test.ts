import { expect, test } from 'vitest'
import { planFor } from './groups.ts'
import { makePlan } from './make-plan.ts'

const folders = { launch: '/p', top: '/p', root: '/p', state: '/s', cache: '/c' }
const definitions = ['docs', 'db-eu', 'db-us'].map((name) => ({
  name,
  scope: 'user',
  entry: { type: 'stdio', command: name },
}))
const planOf = (layers) =>
  makePlan({
    folders,
    env: {},
    definitions,
    settings: Object.entries(layers).map(([source, settings]) => ({ source, settings })),
  })
const serversOf = (plan, claims) =>
  planFor(plan, claims)
    .servers.map(({ name }) => name)
    .sort()

test.each([
  [undefined, { groups: ['data', 'x'] }],
  [undefined, { groups: 'data' }],
  [undefined, { groups: 'x, data' }],
  ['scope', { scope: 'x data' }],
  ['realm_access.roles', { realm_access: { roles: ['data'] } }],
  ['https://example.com/groups', { 'https://example.com/groups': ['data'] }],
])('the claim %s is read from %j', (groupsClaim, claims) => {
  const plan = planOf({ user: { groupsClaim, groups: { data: { servers: ['db-*'] } } } })
  expect(serversOf(plan, claims)).toEqual(['db-eu', 'db-us'])
})

test.each([{}, { groups: [] }, { groups: ['Data'] }, { groups: { data: true } }, { groups: ['constructor'] }])(
  'once a group lists servers, a user with %j gets none',
  (claims) => expect(serversOf(planOf({ user: { groups: { data: { servers: ['*'] } } } }), claims)).toEqual([]),
)

test("a word of a group's name restricts as that group does, and grants nothing", () => {
  const admins = { servers: ['*'], permissions: { allow: ['mcp__docs'], deny: ['mcp__docs__erase'] } }
  const plan = planOf({ user: { groups: { admins } } })
  expect(serversOf(plan, { groups: 'admins' })).toHaveLength(3)
  expect(planFor(plan, { groups: 'Former admins' })).toMatchObject({
    servers: [],
    permissions: { allow: [], deny: ['mcp__docs__erase'] },
  })
})

test("a user's groups add up, and each settings file restricts on its own", () => {
  const user = { groups: { '*': { servers: ['docs'] }, data: { servers: ['db-*'] } } }
  expect(serversOf(planOf({ user }), { groups: ['data'] })).toEqual(['db-eu', 'db-us', 'docs'])
  const managed = { groups: { '*': { servers: ['docs', 'db-eu'] } } }
  expect(serversOf(planOf({ user, managed }), { groups: ['data'] })).toEqual(['db-eu', 'docs'])
})

test('an untrusted repository can restrict a group, but neither grant nor rename the claim', () => {
  const user = { groups: { interns: { permissions: { deny: ['mcp__docs'] } } } }
  const project = {
    groupsClaim: 'other',
    groups: { '*': { permissions: { allow: ['mcp__db-eu'], ask: ['mcp__db-us'] } } },
  }
  const { permissions } = planFor(planOf({ user, project }), { groups: ['interns'] })
  expect(permissions).toEqual({ allow: [], ask: ['mcp__db-us'], deny: ['mcp__docs'] })
})

test('users of the same groups share one plan', () => {
  const plan = planOf({ user: { groups: { a: {} } } })
  expect(planFor(plan, { groups: ['a', 'x'] })).toBe(planFor(plan, { groups: ['y', 'a'] }))
})
