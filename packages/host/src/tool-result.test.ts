import { expect, test } from 'vitest'
import { type CallToolResult, McpmoorError, RawJson, toolResultJson, toolResultText } from './index.ts'

const resultOf = (value: object) => RawJson.from<CallToolResult>(value)
const text = (text: string) => ({ type: 'text', text })

test.each([
  [{ content: [text('a'), { type: 'image', data: '' }, text('b')] }, 'a\nb'],
  [{ content: [{ type: 'resource', resource: { uri: 'a:b', text: 'body' } }] }, 'body'],
  [{ content: [], structuredContent: { a: 1 } }, '{"a":1}'],
  [{ content: 'bare' }, 'bare'],
  [{ content: [null], structuredContent: null }, ''],
  [{}, ''],
])('the text of %j is %j', (result, expected) => {
  expect(toolResultText(resultOf(result))).toBe(expected)
})

test('the data is the structured content, or else the parsed text', () => {
  expect(toolResultJson(resultOf({ content: [text('[1]')], structuredContent: { a: 1 } }))).toEqual({ a: 1 })
  expect(toolResultJson(resultOf({ content: [text('[1]')] }))).toEqual([1])
})

test('a failure, or text that is no JSON, is not taken for data', () => {
  expect(() => toolResultJson(resultOf({ content: [text('404')], isError: true }))).toThrow('the tool failed: 404')
  expect(() => toolResultJson(resultOf({ content: [text('ahoy')] }))).toThrow(McpmoorError)
})
