import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import ts from 'typescript'

// The `no-cycle` rules of the import plugins pass over imports of types, which tie files together just as much.
// Only relative imports are followed: between packages, layers.js already rules a circle out.

const known = new Map()

function importsIn(file, text) {
  return ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName, pos }) => ({ target: resolve(dirname(file), fileName), pos }))
}

function importsOf(file) {
  const changed = statSync(file, { throwIfNoEntry: false })?.mtimeMs
  if (changed === undefined) return []
  if (known.get(file)?.changed !== changed)
    known.set(file, { changed, imports: importsIn(file, readFileSync(file, 'utf8')) })
  return known.get(file).imports
}

/** The shortest chain of imports from one file to another. */
function chain(from, to) {
  const chains = new Map([[from, [from]]])
  for (const [file, files] of chains) {
    if (file === to) return files
    for (const { target } of importsOf(file)) if (!chains.has(target)) chains.set(target, [...files, target])
  }
}

export const noImportCycle = {
  meta: { type: 'problem', schema: [], messages: { circle: 'These files import each other in a circle: {{files}}.' } },
  create: (context) => ({
    Program() {
      const { filename, sourceCode } = context
      for (const { target, pos } of importsIn(filename, sourceCode.text)) {
        const files = chain(target, filename)
          ?.map((file) => basename(file))
          .join(', ')
        if (files) context.report({ loc: sourceCode.getLocFromIndex(pos), messageId: 'circle', data: { files } })
      }
    },
  }),
}
