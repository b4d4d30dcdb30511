import { expect, test } from 'vitest'
import { stem } from './terms.ts'

test.each([
  'create creates created creating creation',
  'query queries queried querying',
  'run runs running',
  'search searches searched searching searcher',
  'address addresses',
  'summarize summarise summarizing summarized',
  'deploy deploys deployed deployment',
  'add adds added adding',
  'status statuses',
])('%s are one term', (forms) => expect(new Set(forms.split(' ').map(stem)).size).toBe(1))

test.each(['news new', 'string str', 'user use', 'state status'])('%s are two', (words) => {
  expect(new Set(words.split(' ').map(stem)).size).toBe(2)
})
