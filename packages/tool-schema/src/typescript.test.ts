import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import ts from 'typescript'
import { expect, onTestFinished, test } from 'vitest'
import { doubling, INTEGER, object, STRING } from '../test/adapted.ts'
import { typeScriptFor } from './typescript.ts'

/** The compiler's complaints about these files, of which `host.ts` stands for `@mcpmoor/host`. */
function complaints(files) {
  const folder = mkdtempSync(join(tmpdir(), 'types-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text)
  const paths = { '@mcpmoor/host': [join(folder, 'host.ts')] }
  const options = { strict: true, noEmit: true, types: [], lib: ['lib.es5.d.ts'], skipLibCheck: true, paths }
  const program = ts.createProgram(
    Object.keys(files).map((name) => join(folder, name)),
    options,
  )
  return ts.getPreEmitDiagnostics(program).map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '))
}

test('the types accept right arguments and refuse wrong ones', () => {
  const pair = { prefixItems: [STRING, INTEGER], items: false, minItems: 2 }
  const parent = { anyOf: [{ $ref: '#' }, { type: 'null' }] }
  const inputSchema = object({ id: INTEGER, 'sort-by': { enum: ['a', 'b'] }, pair, parent }, { required: ['id'] })
  const tools = [{ name: 'find', inputSchema, outputSchema: object({ total: INTEGER }, { required: ['total'] }) }]
  const use = `
    import type { ToolTypes } from '@mcpmoor/host'
    type Find = ToolTypes['my db']['find']
    export const right: Find['arguments'] = { id: 1, 'sort-by': 'a', pair: ['x', 1], parent: { id: 2, parent: null } }
    export const total = (result: Find['structured']): number => result.total
    ${[
      '{}',
      '{ id: "1" }',
      '{ id: 1, "sort-by": "c" }',
      '{ id: 1, pair: ["x"] }',
      '{ id: 1, idd: 1 }',
      '{ id: 1, parent: {} }',
    ]
      .map((args, n) => `// @ts-expect-error\nexport const wrong${n}: Find['arguments'] = ${args}`)
      .join('\n')}`
  const files = {
    'tools.ts': typeScriptFor([{ server: 'my db', tools }]),
    'host.ts': 'export interface ToolTypes {}',
    'use.ts': use,
  }
  expect(complaints(files)).toEqual([])
})

test('odd schemas and clashing names compile, even without the host', () => {
  const loop = { a: { $ref: '#/$defs/b' }, b: { anyOf: [{ $ref: '#/$defs/a' }, STRING] } }
  const schemas = [
    ...[undefined, null, true, STRING, { properties: 7, required: 'a' }, { anyOf: [] }],
    object({ p: { $ref: '#/$defs/a' } }, { $defs: loop }),
    object({
      p: { enum: [] },
      q: { enum: [-1, 1.5, 1e300, [1], {}, null] },
      r: { items: [{ $ref: '#/properties/r' }] },
    }),
    object({ ['__proto__']: STRING, new: STRING, '': false }, { additionalProperties: INTEGER }),
    doubling((a, b) => object({ a, b })),
    doubling((a, b) => ({ anyOf: [a, b] })),
    doubling((a, b) => object({ a: { allOf: [a] }, b: { allOf: [b] } })),
  ]
  const tools = schemas.map((schema, n) => ({ name: '-'.repeat(n), inputSchema: schema, outputSchema: schema }))
  const servers = [
    { server: '1', tools },
    { server: '名', tools: tools.slice(0, 2) },
    { server: 'none', tools: [] },
  ]
  expect(complaints({ 'tools.ts': typeScriptFor(servers) })).toEqual([])
})

test.each([
  '*/ BROKE /*',
  '**// BROKE',
  '*\x1b[0m/ BROKE',
  '"; BROKE; "',
  '\\"\nBROKE',
  'a\u2028BROKE',
  '@ts-expect-error',
  '\x9b\u202eBROKE',
])('%j stays inside its comment or string', (text) => {
  const inputSchema = object({ [text]: { enum: [text], description: text } })
  const source = typeScriptFor([{ server: text, tools: [{ name: text, description: text, inputSchema }] }])
  const { outputText, diagnostics } = ts.transpileModule(source, {
    reportDiagnostics: true,
    compilerOptions: { removeComments: true, module: 'esnext' },
  })
  expect([outputText.trim(), diagnostics]).toEqual(['export {};', []])
  expect(source).not.toMatch(/[^\P{Cc}\n]|[\u2028\u202e]|\* @ts-/u)
})
