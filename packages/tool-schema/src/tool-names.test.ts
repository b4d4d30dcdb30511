import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nameTools, qualifiedName } from './tool-names.ts'

const ids = (...pairs) => pairs.map(([server, tool]) => ({ server, tool }))

test('characters that model APIs refuse become underscores', () => {
  expect(qualifiedName('plugin:kit:db', 'run.query')).toBe('mcp__plugin_kit_db__run_query')
  expect(nameTools(ids(['My Docs', 'get-page']))).toEqual([
    { short: 'My_Docs__get-page', qualified: 'mcp__My_Docs__get-page' },
  ])
})

test('a long name is cut at the server first, and stays whole in its qualified form', () => {
  const [server, tool] = ['plugin:a-rather-long-plugin:and-server', 'list_pull_request_reviews']
  const [{ short, qualified }] = nameTools(ids([server, tool]))
  expect(short).toMatch(/^plugin_a-rather-__list_pull_request_reviews_\w{6}$/)
  expect(qualified).toBe(qualifiedName(server, tool))
})

test('of names that clash, the one that needed no change stays plain', () => {
  const names = nameTools(ids(['s', 'a.b'], ['s', 'a_b'], ['a', 'b__c'], ['a__b', 'c']))
  expect(names.map(({ short }) => short.replace(/_\w{6}$/, '#'))).toEqual(['s__a_b#', 's__a_b', 'a__b__c#', 'a__b__c'])
})

test('with a history, a new tool does not take the name of one that is there or was', () => {
  const history = new Map()
  const [first] = nameTools(ids(['s', 'a.b']), { history })
  expect(nameTools(ids(['s', 'a_b']), { history })[0].short).not.toBe(first.short)
  expect(nameTools(ids(['s', 'a_b'], ['s', 'a.b']), { history })[1]).toEqual(first)
})

const name = fc
  .array(fc.constantFrom('a', 'mcp', '_', '__', '.', 'é', 'x'.repeat(30)), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join(''))
const tools = fc.uniqueArray(fc.record({ server: name, tool: name }), {
  selector: (id) => JSON.stringify(id),
  maxLength: 40,
  size: 'max',
})

test('names are legal, short, unique across both forms and independent of order', () => {
  const property = fc.property(tools, (all) => {
    const names = nameTools(all)
    expect(names.filter(({ short }) => !/^[\w-]{1,50}$/.test(short))).toEqual([])
    expect(new Set(names.flatMap(Object.values)).size).toBe(all.length * 2)
    expect(nameTools(all.toReversed()).toReversed()).toEqual(names)
  })
  fc.assert(property, { seed: 1, numRuns: 300 })
})

test('given every configured server, a name does not depend on which others have connected', () => {
  const property = fc.property(tools, (all) => {
    const servers = all.map(({ server }) => server)
    const together = nameTools(all)
    const alone = all.map((id) => {
      const own = all.filter(({ server }) => server === id.server)
      return nameTools(own, { servers })[own.indexOf(id)]
    })
    expect(alone).toEqual(together)
  })
  fc.assert(property, { seed: 2, numRuns: 150 })
})
