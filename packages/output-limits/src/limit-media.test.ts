import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { RawJson } from '@mcpmoor/raw-json'
import sharp from 'sharp'
import { expect, onTestFinished, test, vi } from 'vitest'
import { log, temporaryStore, text } from '../test/temporary-store.ts'
import { readMedia } from './media.ts'

const block = (bytes, format) => ({ type: 'image', mimeType: `image/${format}`, data: bytes.toString('base64') })
async function image(format, width, height, { channels = 3, ...options } = {}) {
  const blank = sharp({ create: { width, height, channels, background: '#3690' } })
  return block(await blank.toFormat(format, options).toBuffer(), format)
}
const decoded = ({ data }) => sharp(Buffer.from(data, 'base64')).metadata()

test.each([
  ['png', {}],
  ['gif', {}],
  ['jpeg', {}],
  ['jpeg', { progressive: true }],
  ['webp', {}],
  ['webp', { lossless: true }],
  ['webp', { channels: 4 }],
])('the size of a %s %j is read from its header, and a small one passes unchanged', async (format, options) => {
  const small = await image(format, 301, 17, options)
  expect(readMedia(small.data).size).toEqual({ width: 301, height: 17 })
  const result = RawJson.from({ content: [small] })
  expect(temporaryStore().limit(result)).toBe(result)
})

test.each(['png', 'jpeg', 'gif', 'webp'])('a wide %s is scaled down, and its original saved', async (format) => {
  const wide = await image(format, 4000, 20)
  const { result } = await temporaryStore().limit({ content: [{ ...wide, annotations: { priority: 1 } }] })
  const [scaled, note] = result.value.content
  const { width, height, format: actual } = await decoded(scaled)
  expect([width, height, scaled.mimeType, scaled.annotations]).toEqual([2000, 10, `image/${actual}`, { priority: 1 }])
  expect(readFileSync(/saved at (.+?);/.exec(note.text)[1], 'base64')).toBe(wide.data)
})

test('an image of too many bytes is compressed', async () => {
  const pixels = createHash('shake256', { outputLength: 1200 * 1200 * 3 }).digest()
  const heavy = await sharp(pixels, { raw: { width: 1200, height: 1200, channels: 3 } })
    .png()
    .toBuffer()
  const { result } = await temporaryStore().limit({ content: [block(heavy, 'png')] })
  expect(result.value.content[0]).toSatisfy(({ data, mimeType }) => data.length < 5e6 && mimeType === 'image/jpeg')
})

const asResource = ({ data, mimeType }) => ({ type: 'resource', resource: { uri: 'repo://a', mimeType, blob: data } })

test.each([
  ['in a block', (photo) => photo],
  ['in a resource', asResource],
])('a photograph %s counts by its pixels, and so stays', async (_, wrap) => {
  const pixels = createHash('shake256', { outputLength: 400 * 400 * 3 }).digest()
  const photo = await sharp(pixels, { raw: { width: 400, height: 400, channels: 3 } })
    .jpeg()
    .toBuffer()
  const result = RawJson.from({ content: [wrap(block(photo, 'jpeg'))] })
  expect(temporaryStore().limit(result)).toBe(result)
})

test('an image that structured content repeats is given once, and not as text', async () => {
  const pixels = createHash('shake256', { outputLength: 200 * 200 * 3 }).digest()
  const content = [
    block(
      await sharp(pixels, { raw: { width: 200, height: 200, channels: 3 } })
        .png()
        .toBuffer(),
      'png',
    ),
  ]
  const { limit, files } = temporaryStore()
  const { result } = await limit({ content, structuredContent: { content } })
  expect([result.value, files()]).toEqual([{ content }, []])
})

test('a wide image in a resource is scaled down in its place', async () => {
  const { result } = await temporaryStore().limit({ content: [asResource(await image('png', 4000, 20))] })
  const { uri, blob } = result.value.content[0].resource
  expect([uri, (await decoded({ data: blob })).width]).toEqual(['repo://a', 2000])
})

test('no image is written when saving them is off', async () => {
  const { limit, files } = temporaryStore()
  const { result } = await limit({ content: [await image('png', 4000, 20)] }, { saveImages: false })
  expect([result.value.content[0].type, files()]).toEqual(['image', []])
})

test("images share the token limit, whatever the tool's own limit on text", async () => {
  const [large, icon] = [await image('png', 1000, 1000), await image('png', 16, 16)]
  const { result } = await temporaryStore().limit(
    { content: [large, icon, large] },
    { maxTokens: 1000, maxChars: 9000 },
  )
  const images = result.value.content.filter(({ type }) => type === 'image')
  const pixels = (await Promise.all(images.map(decoded))).map(({ width, height }) => width * height)
  expect(pixels).toEqual([612 ** 2, 16 ** 2, 612 ** 2])
})

test('an image stays inline beside text that is cut', async () => {
  const small = await image('png', 100, 100)
  const { result, saved } = await temporaryStore().limit({ content: [small, text(log(6000))] })
  expect(result.value.content).toEqual([text(expect.stringContaining(saved.id)), small])
})

test('without sharp, an image that a model API takes stays, and a larger one is saved', async () => {
  const [taken, refused] = [await image('png', 4000, 20), await image('png', 9000, 20)]
  vi.doMock('sharp', () => Promise.reject(new Error('missing')))
  onTestFinished(() => vi.doUnmock('sharp'))
  const { result } = await temporaryStore().limit({ content: [taken, refused] })
  expect(result.value.content).toEqual([taken, text(expect.stringMatching(/sharp is not installed.*saved at/))])
})
