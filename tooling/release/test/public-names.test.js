import { libraries } from '@mcpmoor/testkit/workspace'
import { join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'

const entries = libraries().flatMap(({ name, folder, manifest }) =>
  Object.entries(manifest.exports)
    .filter(([path]) => path !== './internal')
    .map(([path, target]) => ({
      specifier: name + path.slice(1),
      source: target['@mcpmoor/source'] && join(folder, target['@mcpmoor/source']),
    })),
)

test('the public names are the pinned ones; `npm run pin` accepts a change', async () => {
  const sources = entries.flatMap(({ source }) => source ?? [])
  const options = { module: ts.ModuleKind.NodeNext, customConditions: ['@mcpmoor/source'], noLib: true, types: [] }
  const program = ts.createProgram(sources, options)
  const checker = program.getTypeChecker()

  function label(symbol) {
    const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol
    const isValue = target.flags & ts.SymbolFlags.Value && !symbol.declarations.some(ts.isTypeOnlyExportDeclaration)
    return `  ${isValue ? '' : 'type '}${symbol.name}\n`
  }
  const namesIn = (source) => checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(source)))

  const text = entries.map(
    ({ specifier, source }) => `${specifier}\n${source ? namesIn(source).map(label).sort().join('') : ''}`,
  )
  await expect(text.join('\n')).toMatchFileSnapshot('../public-names.txt')
})
