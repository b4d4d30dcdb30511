import { expect, test } from 'vitest'
import { nearest } from './nearest.ts'

test.each([
  ['get-summ', 'get-sum'],
  ['GetSum', 'get-sum'],
  ['ehco', 'echo'],
  ['read_text', 'read_text_file'],
  ['deploy', undefined],
  ['x', undefined],
])('%s suggests %s', (typed, name) => expect(nearest(typed, ['echo', 'get-sum', 'read_text_file', 'id'])).toBe(name))
