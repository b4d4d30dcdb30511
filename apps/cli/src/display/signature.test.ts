import { expect, test } from 'vitest'
import { renderText } from '../framework/text.ts'
import { exampleCall, signature, typeLabel } from './signature.ts'

const edit = {
  type: 'object',
  properties: { old: { type: 'string' }, next: { $ref: '#/$defs/edit' } },
  required: ['old'],
}
const inputSchema = {
  properties: {
    order: { type: 'string', enum: ['asc', 'desc'] },
    path: { type: 'string' },
    ids: { type: 'array', items: { type: ['integer', 'null'] } },
    edits: { anyOf: [{ type: 'array', items: { $ref: '#/$defs/edit' } }, { type: 'null' }] },
    extra: true,
  },
  required: ['path', 'ids'],
  $defs: { edit },
}

test('a signature is one line, with required arguments first', () => {
  const tool = { name: 'find\x1b[2J\nit', inputSchema, annotations: { destructiveHint: true } }
  expect(renderText(signature(tool), false)).toBe(
    'find it(path: string, ids: (integer | null)[], order?: "asc" | "desc", edits?: object[] | null, extra?: any) [destructive]',
  )
})

test('a full label spells out objects, and ends on a recursive one', () => {
  expect(typeLabel(edit, inputSchema, true)).toMatch(/^\{old: string, next\?: \{old: string, .*next\?: object\}+$/)
})

test("an example is safe to paste, whatever the server's names hold", () => {
  expect(exampleCall('files', { name: 'find', inputSchema })).toBe("mcpmoor call files find path=PATH 'ids=[]'")
  expect(exampleCall('s', { name: "$(x)'y" })).toBe("mcpmoor call s '$(x)'\\''y'")
})
