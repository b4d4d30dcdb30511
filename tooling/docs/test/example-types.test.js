import { libraries, ROOT } from '@mcpmoor/testkit/workspace'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { typeScriptFor } from '../../../packages/tool-schema/src/index.ts'
import { pages, tokensOf } from '../src/markdown.js'

const EXAMPLES = join(ROOT, 'examples')
const EXTENSIONS = { js: 'mjs', javascript: 'mjs', ts: 'mts', typescript: 'mts' }
const slashed = (path) => path.replaceAll('\\', '/')

/** A library's examples resolve their imports from its folder, and those of other pages from `examples/`. */
const blocks = pages()
  .filter((page) => !page.startsWith('tooling/'))
  .flatMap((page) => {
    const folder = page.startsWith('packages/') ? join(ROOT, dirname(page)) : EXAMPLES
    return tokensOf(join(ROOT, page))
      .filter(({ type, lang }) => type === 'code' && lang in EXTENSIONS)
      .map(({ text, lang }, at) => ({
        name: `example ${at + 1} of ${page}`,
        file: slashed(join(folder, `${page.replace(/\W/g, '-')}-${at}.${EXTENSIONS[lang]}`)),
        text,
      }))
  })

const programs = readdirSync(EXAMPLES)
  .filter((name) => name.endsWith('.js') && !name.endsWith('.test.js'))
  .map((name) => slashed(join(EXAMPLES, name)))
  .map((file) => ({ name: file.slice(ROOT.length), file, text: readFileSync(file, 'utf8') }))

const examples = [...blocks, ...programs]
const options = {
  strict: true,
  allowJs: true,
  checkJs: true,
  noEmit: true,
  skipLibCheck: true,
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ES2023,
  lib: ['lib.es2024.d.ts', 'lib.dom.d.ts'],
  types: ['node'],
  typeRoots: [join(ROOT, 'node_modules/@types')],
  paths: Object.fromEntries(
    libraries().flatMap(({ name, folder, manifest }) =>
      Object.entries(manifest.exports)
        .filter(([, target]) => target['@mcpmoor/source'])
        .map(([path, target]) => [name + path.slice(1), [join(folder, target['@mcpmoor/source'])]]),
    ),
  ),
}
// The pages on typed calls assume the output of `mcpmoor types` for a server named `files`.
const schema = (required, properties) => ({ type: 'object', required, properties, additionalProperties: false })
const readTextFile = {
  name: 'read_text_file',
  inputSchema: schema(['path'], { path: { type: 'string' }, head: { type: 'number' } }),
  outputSchema: schema(['content'], { content: { type: 'string' } }),
}
const texts = new Map([
  ...examples.map(({ file, text }) => [file, text]),
  [slashed(join(EXAMPLES, 'mcp-tools.mts')), typeScriptFor([{ server: 'files', tools: [readTextFile] }])],
])
const host = ts.createCompilerHost(options)
host.readFile = (file) => texts.get(file) ?? ts.sys.readFile(file)
const program = ts.createProgram([...texts.keys()], options, host)

test.each(examples)('$name compiles under strict', ({ file }) => {
  const source = program.getSourceFile(file)
  const errors = [...program.getSyntacticDiagnostics(source), ...program.getSemanticDiagnostics(source)]
  expect(ts.formatDiagnostics(errors, host)).toBe('')
})
