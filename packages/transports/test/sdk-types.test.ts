import { join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'

test('the transport, tools and results fit the types of both SDKs under strict', () => {
  const file = join(import.meta.dirname, 'sdk-types.ts')
  const program = ts.createProgram([file], {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    allowImportingTsExtensions: true,
    module: ts.ModuleKind.NodeNext,
    customConditions: ['@mcpmoor/source'],
    types: ['node'],
  })
  const errors = ts.getPreEmitDiagnostics(program, program.getSourceFile(file))
  expect(errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))).toEqual([])
})
