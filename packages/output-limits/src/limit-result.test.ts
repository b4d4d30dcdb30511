import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { RawJson } from '@mcpmoor/raw-json'
import { expect, test } from 'vitest'
import { log, temporaryStore, text } from '../test/temporary-store.ts'
import { estimateTokens } from './index.ts'

// About 9 tokens a line.
const [SMALL, NOTABLE, HUGE] = [log(500), log(2000), log(6000)]
const BIG = 12345678901234567890n

test.each([['hi'], [SMALL]])('a small result comes back at once, as the same object (%#)', (content) => {
  const result = RawJson.from({ content: [text(content)] })
  expect(temporaryStore().limit(result)).toBe(result)
})

test('a result over 10,000 tokens passes with a warning, as does any under a raised limit', async () => {
  const { limit, files } = temporaryStore()
  for (const [content, maxTokens] of [
    [NOTABLE, undefined],
    [HUGE, 100_000_000],
  ]) {
    const result = RawJson.from({ content: [text(content)] })
    const limited = await limit(result, { maxTokens })
    expect(limited.result).toBe(result)
    expect(limited.warning).toMatch(/about \d{5} tokens/)
  }
  expect(files()).toEqual([])
})

test('text over the limit is saved whole, and the model gets both ends and the way to the rest', async () => {
  const { limit, pages } = temporaryStore()
  const { result, saved } = await limit({ content: [text(HUGE)], isError: true, mine: BIG })
  const [{ text: shown }] = result.value.content
  for (const part of [saved.path, `read_result {"id":"${saved.id}"}`, 'search_result', 'line 0 of', 'line 5999 of'])
    expect(shown).toContain(part)
  expect(result.text).toContain(`"isError":true,"mine":${BIG}`)
  expect((await pages(saved.id)).join('')).toBe(HUGE)
})

test.each([300, 1000, 25_000])('what is left keeps to a limit of %i tokens', async (maxTokens) => {
  const { result } = await temporaryStore().limit({ content: [text(HUGE)] }, { maxTokens })
  expect(estimateTokens(result.value.content[0].text)).toBeLessThanOrEqual(Math.min(maxTokens, 2000))
})

test("a tool's own limit replaces that on tokens, up to 500,000 characters", async () => {
  const { limit } = temporaryStore()
  const isCut = async (content, maxChars) => 'saved' in (await limit({ content: [text(content)] }, { maxChars }))
  expect(await isCut(HUGE, HUGE.length)).toBe(false)
  expect(await isCut(SMALL, SMALL.length - 1)).toBe(true)
  expect(await isCut('x'.repeat(500_001), 1e9)).toBe(true)
  expect(await isCut(HUGE, '999999')).toBe(true)
})

const rows = NOTABLE.split('\n')
  .slice(0, 1200)
  .map((line) => ({ line }))
test.each([
  ['its JSON', { rows }, [JSON.stringify({ rows }, null, 1)]],
  ['a wrapped string', { result: NOTABLE }, [NOTABLE]],
  ['a string under any name', { content: NOTABLE }, [NOTABLE]],
  ['a list under any name', { entities: rows }, [JSON.stringify(rows, null, 1)]],
  ['a wrapped list', { result: rows }, rows.map((row) => JSON.stringify(row))],
])('structured content that the text repeats as %s counts once', async (_, structuredContent, texts) => {
  const result = RawJson.from({ content: texts.map(text), structuredContent })
  expect((await temporaryStore().limit(result)).result).toBe(result)
})

test('structured content that differs counts too, and neither is lost', async () => {
  const { limit, pages } = temporaryStore()
  const structuredContent = RawJson.from({ id: BIG, rows })
  const rounded = JSON.stringify(structuredContent.value)
  const { result, saved } = await limit({ content: [text(rounded)], structuredContent })
  expect(result.value).not.toHaveProperty('structuredContent')
  expect((await pages(saved.id)).join('')).toBe(`${rounded}\n\n--- structuredContent ---\n${structuredContent.text}`)
})

test('structured content alone is saved as JSON, and a small one stays beside cut text', async () => {
  const { limit } = temporaryStore()
  const { saved } = await limit({ structuredContent: { log: HUGE } })
  expect(JSON.parse(readFileSync(saved.path, 'utf8'))).toEqual({ log: HUGE })
  const { result } = await limit({ content: [text(HUGE)], structuredContent: { ok: true } })
  expect(result.value.structuredContent).toEqual({ ok: true })
})

test('embedded text, links and unknown blocks count, and are saved', async () => {
  const resource = { type: 'resource', resource: { uri: 'log://1', text: HUGE } }
  const { saved } = await temporaryStore().limit({
    content: [{ type: 'resource_link', uri: 'a://b', name: 'b' }, resource, { type: 'video' }],
  })
  expect(readFileSync(saved.path, 'utf8')).toBe(
    `{"type":"resource_link","uri":"a://b","name":"b"}\n\n--- resource log://1 ---\n${HUGE}\n\n{"type":"video"}`,
  )
})

test('large audio and blobs become files, and the rest stays', async () => {
  const { limit, pages, files } = temporaryStore()
  const data = Buffer.from(HUGE).toString('base64')
  const small = { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' }
  const blob = { type: 'resource', resource: { uri: 'f://a', mimeType: 'application/exe', blob: data } }
  const { result } = await limit({ content: [text('Here.'), { ...small, data }, blob, small] })
  const [first, sound, file, last] = result.value.content
  expect([first, last]).toEqual([text('Here.'), small])
  expect(file.text).toContain('f://a')
  expect((await pages(/"id":"(.+?)"/.exec(sound.text)[1])).join('')).toBe(data)
  expect(
    files()
      .map((name) => name.slice(-3))
      .sort(),
  ).toEqual(['bin', 'wav'])
})

test('when nothing can be saved, model and user are both told, and the model gets all that fits', async () => {
  const { limit, folder } = temporaryStore()
  writeFileSync(join(folder, 'v1'), 'in the way')
  const { result, warning, saved } = await limit({ content: [text(HUGE)] })
  const [{ text: shown }] = result.value.content
  expect(shown).toMatch(/^\[The tool ran.*could NOT be saved/)
  expect(estimateTokens(shown)).toSatisfy((tokens) => tokens > 15_000 && tokens <= 25_000)
  expect([warning, saved]).toEqual([expect.stringContaining('not saved'), undefined])
})
