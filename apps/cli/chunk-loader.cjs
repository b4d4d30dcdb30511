// @ts-check
// This stands at the top of the built entry file. A command loads some sixty chunks, and Node's own `require` would
// look each up on the disk and compile it anew.
const { existsSync, readFileSync } = require('node:fs')
const { Script } = require('node:vm')

/** @type {Map<string, { exports: unknown, script: import('node:vm').Script }>} */
const chunks = new Map()
const folder = `${__dirname}/chunks`
/** What V8 compiled when the bundle was built. It is of use only to that very version. */
const codeFolder = `${__dirname}/compiled-${process.versions.v8}`

/** @param {string} name */
function compiledCode(name) {
  return existsSync(`${codeFolder}/${name}`) ? readFileSync(`${codeFolder}/${name}`) : undefined
}

/** @param {string} specifier */
function requireChunk(specifier) {
  if (!specifier.startsWith('./')) return require(specifier)
  const name = specifier.slice(specifier.lastIndexOf('/') + 1)
  let chunk = chunks.get(name)
  if (!chunk) {
    const filename = `${folder}/${name}`
    const source = `(function(module,require,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`
    const script = new Script(source, { filename, cachedData: compiledCode(name) })
    chunks.set(name, (chunk = { exports: {}, script }))
    script.runInThisContext()(chunk, requireChunk, filename, folder)
  }
  return chunk.exports
}

module.exports = { chunks, codeFolder, requireChunk }
