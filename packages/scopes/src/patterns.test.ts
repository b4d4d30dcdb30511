import fc from 'fast-check'
import { expect, test } from 'vitest'
import { glob } from './glob.ts'
import { canonicalUrl, matchesUrl } from './url-pattern.ts'

test('a glob means what its regular expression means', () => {
  const check = (pattern, text) => {
    const expression = new RegExp(`^${pattern.replaceAll('?', '.').replaceAll('*', '.*')}$`)
    expect(glob(pattern, { anyCharacter: true })(text)).toBe(expression.test(text))
  }
  const property = fc.property(fc.stringMatching(/^[ab*?]{0,6}$/), fc.stringMatching(/^[ab]{0,7}$/), check)
  fc.assert(property, { seed: 1, numRuns: 5000 })
})

test('a pattern of many stars ends on a long text', () => {
  expect(glob(`${'*a'.repeat(200)}*b*`)('a'.repeat(100_000))).toBe(false)
})

test.each([
  ['*', 'wss://x.test:1/a?b', true],
  ['https://x.test', 'https://X.TEST.:443/any/path?q', true],
  ['https://X.test./mcp', 'https://x.test/mcp/?q=1', true],
  ['https://x.test/mcp', 'https://x.test/MCP', false],
  ['https://x.test/admin*', 'https://x.test/%61dmin', true],
  ['https://x.test/a/*', 'https://x.test/a/../b', false],
  ['https://x.test/*', 'https://x.test', true],
  ['https://x.test/*', 'http://x.test/', false],
  ['https://x.test/*', 'https://x.test:8443/', false],
  ['https://x.test/*', 'https://x.test@evil.test/', false],
  ['https://x.test/*/mcp', 'https://x.test/other?/mcp', false],
  ['https://x.test/mcp?team=a*', 'https://x.test/mcp?team=b', false],
  ['*://x.test:*/*', 'http://x.test:9/a', true],
  ['http://localhost:*', 'http://localhost/a', true],
  ['http://127.0.0.1*', 'http://2130706433:9/a', true],
  ['http://[::1]:*/*', 'http://[::1]:9/a', true],
  ['https://bücher.test', 'https://xn--bcher-kva.test', true],
  ['*.x.test', 'https://a.b.x.test/mcp', true],
  ['https://*.x.test/*', 'https://evil.test/.x.test/', false],
  ['https://*.x.test/*', 'https://evil.test\\.x.test/', false],
  ['https://*.x.test/*', 'https://a.x.test.evil.test/', false],
  ['https://*.x.test/*', 'not a url', false],
])('%s against %s: %s', (pattern, url, matches) => {
  expect(matchesUrl(pattern, url)).toBe(matches)
})

test.each([
  ['https://x.test/', 'https://x.test/mcp'],
  ['*evil*', 'https://x.test/evil'],
  ['*/admin/*', 'https://x.test/a/admin/b'],
])('as a denial, %s also covers %s', (pattern, url) => {
  expect([matchesUrl(pattern, url), matchesUrl(pattern, url, { denies: true })]).toEqual([false, true])
})

test('no path, query or user name can satisfy a pattern for the host', () => {
  const piece = fc.constantFrom('/', '?', '#', '@', '\\', ':', '.', 'a', '.x.test', '%2e')
  const check = (pieces) => {
    const url = `https://evil.test${pieces.join('')}`
    expect(!matchesUrl('https://*.x.test/*', url) || /\.x\.test\.?$/.test(new URL(url).hostname)).toBe(true)
  }
  fc.assert(fc.property(fc.array(piece, { maxLength: 6 }), check), { seed: 1, numRuns: 3000 })
})

test('spellings of one endpoint are equal, and others are not', () => {
  const others = ['https://x.test/MCP', 'https://x.test:1/mcp', 'https://x.test/mcp?a', 'https://me@x.test/mcp']
  expect(new Set(['https://x.test/mcp', 'HTTPS://X.test:443/mcp/', ...others].map(canonicalUrl)).size).toBe(5)
})
