import { RawJson } from '@mcpmoor/raw-json'
import { expect, test } from 'vitest'
import { definitionFaults } from './definition-faults.ts'

test.each([
  ['prompts', { arguments: [{ name: 'a' }, { name: 'b' }] }, []],
  ['prompts', { arguments: [{ name: 'a' }, { name: 'a' }] }, ['error duplicate-name arguments']],
  ['prompts', { name: 'a b' }, ['warning illegal-name name']],
  ['resources', { uri: 'a://b/{id}' }, ['warning invalid-uri uri']],
  ['resourceTemplates', { uriTemplate: 'a://b/{+path}{?q,n}' }, []],
  ['resourceTemplates', { uriTemplate: 'a://b/{id' }, ['error invalid-uri uriTemplate']],
])('among %s, %j is judged', (list, fields, wanted) => {
  const found = definitionFaults({ [list]: [RawJson.from({ name: 'a', description: 'It.', ...fields })] }, '2025-11-25')
  expect(found.map(({ severity, code, field }) => `${severity} ${code} ${field}`)).toEqual(wanted)
})
