import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readMedia } from './media.ts'

test('whatever the text, the data that comes out is plain base64 of the bytes', () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'AQz9+/-_==\n !éŁ'), maxLength: 9 }), (text) => {
    const media = readMedia(text)
    if (/[!éŁ]/.test(text)) expect(media).toBeUndefined()
    if (!media) return
    expect(media.data).toMatch(/^([A-Za-z\d+/]{4})*([A-Za-z\d+/]{2}==|[A-Za-z\d+/]{3}=)?$/)
    expect(Buffer.from(media.data, 'base64')).toEqual(media.bytes)
  })
  fc.assert(property, { seed: 7, numRuns: 20_000 })
})

test.each([
  ['RIFF....WAVE', 'audio/mpeg', 'audio/wav', 'wav'],
  ['RIFF....WAVE', 'audio/x-wav', 'audio/x-wav', 'wav'],
  ['%PDF-1.7', undefined, 'application/pdf', 'pdf'],
  ['%PDF-1.7', 'text/plain; charset=utf-8', 'text/plain; charset=utf-8', 'txt'],
  ['PK\x03\x04', 'application/epub+zip', 'application/epub+zip', 'bin'],
  ['MZ', 'application/x-msdownload', 'application/x-msdownload', 'bin'],
])('%j, sent as %s, is %s in a .%s file', (bytes, declared, mimeType, extension) => {
  expect(readMedia(btoa(bytes), declared)).toMatchObject({ mimeType, extension })
})
