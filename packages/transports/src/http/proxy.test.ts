import { expect, test } from 'vitest'
import { proxyFor } from './proxy.ts'

test.each([
  ['https://a.test', { HTTPS_PROXY: 'http://s:1', HTTP_PROXY: 'http://p:1' }, 'http://s:1'],
  ['https://a.test', { https_proxy: 'lower:1', HTTPS_PROXY: 'upper:1' }, 'http://lower:1'],
  ['https://a.test', { https_proxy: '', HTTP_PROXY: 'https://p:1' }, 'https://p:1'],
  ['http://a.test', { HTTPS_PROXY: 'http://s:1' }, undefined],
])('%s with %j goes through %s', (url, env, proxy) => {
  expect(proxyFor(new URL(url), env)?.origin).toBe(proxy)
})

test.each([
  ...['localhost', 'app.localhost', '127.8.0.1', '127.1', '[::1]', '[::ffff:127.0.0.1]'].map((host) => [
    host,
    '',
    true,
  ]),
  ['localhost.test', '', false],
  ['127.0.0.1.test', '', false],
  ['a.test', '*', true],
  ['a.test', 'b.test, A.TEST', true],
  ['x.a.test', 'a.test', true],
  ['a.test', '.a.test', true],
  ['x.a.test', '*.a.test', true],
  ['data.test', 'a.test', false],
  ['a.test', 'a.test:443', true],
  ['a.test:8443', 'a.test:443', false],
  ['192.0.2.7', '192.0.2.7', true],
  ['192.0.2.7', '192.0.2.0/24', true],
  ['192.0.2.7', '192.0.2.128/25 192.0.2.0/99', false],
  ['[2001:db8::1]', '2001:db8::/32', true],
  ['[2001:db8::1]:8', '[2001:db8::1]:8', true],
])('%s with the exceptions "%s" is direct: %s', (host, rules, direct) => {
  for (const name of ['no_proxy', 'NO_PROXY']) {
    const env = { HTTP_PROXY: 'p:1', no_proxy: 'other.test', [name]: rules }
    expect(proxyFor(new URL(`https://${host}`), env) === undefined).toBe(direct)
  }
})

test.each(['socks5://me:hunter22@p:1', 'http://me:hunter22@'])('%s is refused, not bypassed or quoted', (value) => {
  expect(() => proxyFor(new URL('https://a.test'), { HTTPS_PROXY: value })).toThrow(
    /^HTTPS_PROXY is not the URL of an http or https proxy$/,
  )
})
