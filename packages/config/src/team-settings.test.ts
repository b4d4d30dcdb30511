import { expect, test } from 'vitest'
import { parseJsonc } from './jsonc/document.ts'
import { parseSettings } from './settings.ts'

test.each([
  ['{"groups": {"a": {"permisions": {"deny": ["mcp__x"]}}}}', '"groups.a" must be'],
  ['{"groups": {"a": {"permissions": {"deny": "mcp__x"}}}}', '"groups.a.permissions.deny" must be a list of rules'],
  ['{"groups": {"a": {"permissions": {"deny": ["github"]}}}}', '"groups.a.permissions.deny" must be a list of rules'],
  ['{"groups": {"a": {"servers": "x"}}}', '"groups.a.servers" must be a list'],
  ['{"groups": {"a": {"servers": []}, "a": {}}}', '"groups.a" must be given only once'],
  ['{"groups": ["a"]}', '"groups" must be an object'],
  ['{"rateLimits": [{"calls": "10", "seconds": 1}]}', '"rateLimits" must be a list such as'],
  ['{"rateLimits": [{"calls": 10, "seconds": 1, "tool": "mcp__x"}]}', '"rateLimits" must be a list such as'],
])('a restriction that is mistyped is never dropped: %s', (text, message) => {
  expect(parseSettings(parseJsonc(text, 'settings.json').document).problem?.message).toContain(message)
})
