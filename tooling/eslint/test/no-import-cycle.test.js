import { sandbox } from '@mcpmoor/testkit'
import { Linter } from 'eslint'
import tseslint from 'typescript-eslint'
import { expect, test } from 'vitest'
import { noImportCycle } from '../no-import-cycle.js'

function lint(lastFile) {
  const box = sandbox()
  const first = "import { b } from './b.ts'"
  box.write('b.ts', "export * from './c.ts'")
  box.write('c.ts', lastFile)
  const config = {
    files: ['*.ts'],
    languageOptions: { parser: tseslint.parser },
    plugins: { own: { rules: { cycle: noImportCycle } } },
    rules: { 'own/cycle': 'error' },
  }
  return new Linter({ cwd: box.project }).verify(first, config, box.write('a.ts', first)).map(({ message }) => message)
}

test.each(["import './a.ts'", "import type { A } from './a.ts'", "export const load = () => import('./a.ts')"])(
  'a circle that closes with %s is reported',
  (text) => expect(lint(text)).toEqual([expect.stringContaining('b.ts, c.ts, a.ts')]),
)

test('a comment closes no circle', () => expect(lint("// import './a.ts'")).toEqual([]))
