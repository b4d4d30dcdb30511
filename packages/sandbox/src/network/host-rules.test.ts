import { expect, test } from 'vitest'
import { dnsResponse } from './dns.ts'
import { canonicalHost, HostRules } from './host-rules.ts'

test.for<[string[] | undefined, string, number, boolean]>([
  [undefined, 'example.test', 22, true],
  [undefined, '203.0.113.9', 443, true],
  ...[
    'localhost',
    'a.localhost',
    '127.0.0.1',
    '127.9.9.9',
    '0x7f.1',
    '2130706433',
    '0.0.0.0',
    '::1',
    '::',
    '::ffff:127.0.0.1',
  ]
    .concat([
      '10.1.2.3',
      '172.31.0.1',
      '192.168.1.1',
      '100.64.0.1',
      '169.254.169.254',
      'fd00::1',
      'fe80::1',
      '64:ff9b::a00:1',
    ])
    .map((host): [undefined, string, number, boolean] => [undefined, host, 80, false]),
  [[], 'example.test', 443, false],
  [['example.test'], 'EXAMPLE.test.', 443, true],
  [['example.test'], 'a.example.test', 443, false],
  [['*.example.test'], 'a.b.example.test', 443, true],
  [['*.example.test'], 'example.test', 443, false],
  [['*.example.test'], 'badexample.test', 443, false],
  [['bücher.test'], 'xn--bcher-kva.test', 443, true],
  [['example.test:5432'], 'example.test', 443, false],
  [['*:443'], 'example.test', 443, true],
  [['*:443'], 'localhost', 443, false],
  [['127.0.0.1:3000'], '::1', 3000, true],
  [['localhost:3000'], '127.0.0.1', 3001, false],
  [['10.1.2.3'], '10.1.2.3', 5432, true],
  [['[fd00::1]:80'], 'fd00:0::1', 80, true],
])('under %j, %s port %i is allowed: %s', ([allowedDomains, host, port, allowed]) => {
  expect(new HostRules({ allowedDomains }).refusal(canonicalHost(host) ?? '', port) === undefined).toBe(allowed)
})

test('a denied host wins, by its name and by its address', () => {
  const rules = new HostRules({ deniedDomains: ['*.example.test', 'other.test:22', '203.0.113.9'] })
  expect([rules.refusal('a.example.test'), rules.refusal('other.test', 22)]).toEqual(['deniedDomains', 'deniedDomains'])
  expect([rules.refusal('other.test'), rules.allowsResolved('203.0.113.9', 443)]).toEqual([undefined, false])
})

test.for<[string, boolean]>([
  ['203.0.113.9', true],
  ['10.0.0.5', true],
  ['10.0.0.6', false],
  ['127.0.0.1', false],
  ['169.254.169.254', false],
  ['::ffff:10.0.0.6', false],
])('an allowed name may lead to %s: %s', ([address, allowed]) => {
  expect(new HostRules({ allowedDomains: ['example.test', '10.0.0.5:443'] }).allowsResolved(address, 443)).toBe(allowed)
})

test('a DNS question that is cut short anywhere gets no answer', () => {
  const query = Buffer.from('abcd01000001000000000000016104746573740000010001', 'hex')
  expect([...(dnsResponse(query, () => '198.18.0.1') ?? [])].slice(-4)).toEqual([198, 18, 0, 1])
  for (let end = 0; end < query.length; end++)
    expect(dnsResponse(query.subarray(0, end), () => '198.18.0.1')).toBeUndefined()
})
