// @ts-check
// This stands at the top of the built entry file. A command loads some sixty chunks, and Node's own `require` would
// look each up on the disk and compile it anew. Node's compile cache is not in Node 20, and still looks each up.
const { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs')
const { Script } = require('node:vm')

/** @type {Map<string, { exports: unknown, script: import('node:vm').Script }>} */
const chunks = new Map()
const folder = `${__dirname}/chunks`
/** What V8 has compiled is of use only to that very version. It is as trusted as the chunks, so it is kept beside them. */
const codeFolder = `${__dirname}/compiled-${process.versions.v8}`
const codeFile = (/** @type {string} */ chunk) => `${codeFolder}/${chunk}.bin`
/** V8 refuses code that was compiled under other flags. */
let hasUsualFlags = process.execArgv.length === 0 && !process.env.NODE_OPTIONS

/** @param {string} name */
function compiledCode(name) {
  try {
    return readFileSync(codeFile(name))
  } catch {
    return undefined
  }
}

/**
 * @param {string} name
 * @param {import('node:vm').Script} script
 */
function writeCompiledCode(name, script) {
  const partial = `${codeFile(name)}.${process.pid}`
  if (!existsSync(codeFolder)) mkdirSync(codeFolder, 0o755)
  writeFileSync(partial, script.createCachedData(), { flag: 'wx', mode: 0o644 })
  renameSync(partial, codeFile(name))
}

/** Keeps the code of the chunks that had none that V8 took. Call it before V8's flags change: later calls do nothing. */
function saveCompiledCode() {
  const unsaved = hasUsualFlags ? [...chunks].filter(([, { script }]) => script.cachedDataRejected !== false) : []
  hasUsualFlags = false
  try {
    for (const [name, { script }] of unsaved) writeCompiledCode(name, script)
  } catch {
    // An installation that cannot be written to only starts more slowly.
  }
}

/** @param {string} specifier */
function requireChunk(specifier) {
  if (!specifier.startsWith('./')) return require(specifier)
  const name = specifier.slice(specifier.lastIndexOf('/') + 1)
  let chunk = chunks.get(name)
  if (!chunk) {
    const filename = `${folder}/${name}`
    const source = `(function(module,require,__filename,__dirname,saveCompiledCode){${readFileSync(filename, 'utf8')}\n})`
    const script = new Script(source, { filename, cachedData: compiledCode(name) })
    chunks.set(name, (chunk = { exports: {}, script }))
    script.runInThisContext()(chunk, requireChunk, filename, folder, saveCompiledCode)
  }
  return chunk.exports
}

process.on('exit', saveCompiledCode)

module.exports = { chunks, requireChunk, writeCompiledCode }
