import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { HttpResponse } from '../http/exchange.ts'
import { ReadThrottle } from '../http/read-throttle.ts'
import { readEvents } from './event-stream.ts'

const replyOf = (chunks: Buffer[]) =>
  ({
    status: 200,
    header: () => 'text/event-stream',
    read: (take) => Promise.resolve(chunks.forEach((chunk) => take(chunk))),
  }) as HttpResponse

const line = fc.string({ unit: 'binary' }).map((text) => text.replace(/[\r\n]/g, ''))

test('the same events come out, with any line ending, a byte-order mark, and however the bytes are cut', async () => {
  const property = fc.asyncProperty(
    fc.array(fc.array(line, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 4 }),
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.constantFrom('', '\uFEFF'),
    fc.array(fc.nat(12), { maxLength: 60 }),
    async (events, end, mark, sizes) => {
      const text = events.map((lines) => lines.map((data) => `data: ${data}${end}`).join('') + end).join('')
      const bytes = Buffer.from(mark + text)
      let at = 0
      const chunks = [...sizes, bytes.length].map((size) => bytes.subarray(at, (at += size)))
      const read: string[] = []
      await readEvents(replyOf(chunks), new ReadThrottle(), (_, data) => read.push(data))
      expect(read).toEqual(events.map((lines) => lines.join('\n')))
    },
  )
  await fc.assert(property, { numRuns: 500 })
})

test('a flood of lines that are no events gives way to other connections', async () => {
  const throttle = new ReadThrottle()
  await readEvents(replyOf([Buffer.from('rubbish\n'.repeat(1000))]), throttle, () => {})
  expect(throttle.blocked).toBe(true)
})
