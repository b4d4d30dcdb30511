import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { expect, test } from 'vitest'
import { estimateTokens, MAX_TOKENS_PER_CHARACTER } from './estimate-tokens.ts'

const noise = (length, seed = '') => createHash('shake256', { outputLength: length }).update(seed).digest()
const numbers = (count) => Array.from({ length: count }, (_, n) => noise(4, `${n}`).readUInt32BE())
const records = numbers(150).map((n, id) => ({
  id,
  score: n / 1e7,
  key: n.toString(16),
  open: n % 2 === 0,
  at: new Date(n * 400),
}))
const ENGLISH =
  'The harbour was quiet when the ferry came in. A few passengers waited by the gate, complaining mildly about the ' +
  'timetable, while the crew unloaded vegetables and newspapers. Nobody expected the inspection to finish before noon.\n'

const SAMPLES = {
  English: ENGLISH.repeat(5),
  'legal English': readFileSync(new URL('../../../LICENSE', import.meta.url), 'utf8'),
  code: readFileSync(new URL('token-features.ts', import.meta.url), 'utf8'),
  'dense JSON': JSON.stringify(records),
  'indented JSON': JSON.stringify(records, null, 2),
  numbers: JSON.stringify(numbers(500)),
  Chinese:
    '这座城市的图书馆每天早上八点开门，读者可以免费借阅各种书籍。为了方便大家学习，二楼新增了一百个座位，周末还会举办关于历史和科学的讲座。',
  Japanese:
    'この町の図書館は毎朝八時に開き、誰でも無料で本を借りることができます。週末には歴史や科学についてのイベントも行われています。',
  Korean:
    '이 도시의 도서관은 매일 아침 여덟 시에 문을 열고, 누구나 무료로 책을 빌릴 수 있습니다. 주말에는 역사와 과학에 관한 강연도 열립니다.',
  Russian:
    'Городская библиотека открывается каждое утро в восемь часов, и любой житель может бесплатно взять книги домой.',
  'random Han': String.fromCharCode(...numbers(1500).map((n) => 0x4e00 + (n % 20_000))),
  hex: noise(3000).toString('hex'),
  base64: noise(3000).toString('base64'),
  'base64 of text': Buffer.from(ENGLISH.repeat(7)).toString('base64'),
  'a long mixture, which is sampled': numbers(100)
    .map((n) => (n % 3 ? ENGLISH.repeat(4) : noise(900, `${n}`).toString('base64')))
    .join(''),
}

test.each(Object.entries(SAMPLES))('%s is within 25%% of o200k_base', (_, sample) => {
  expect(Math.abs(estimateTokens(sample) / countTokens(sample) - 1)).toBeLessThan(0.25)
})

test('the length of a text bounds its estimate', () => {
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(' ', '\n', '1', 'a', 'B', '-', '㐀') }),
  )
  const property = fc.property(text, (given) => estimateTokens(given) <= given.length * MAX_TOKENS_PER_CHARACTER)
  expect(fc.check(property, { seed: 1, numRuns: 2000 }).counterexample).toBeNull()
})
