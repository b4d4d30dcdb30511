// Bundles the CLI into dist/: one small entry file, and chunks that load when a command needs them.
import { build, transform, transformSync } from 'esbuild'
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { precompile } from './precompile.js'

const here = import.meta.dirname
const dist = join(here, 'dist')
const { version, optionalDependencies } = JSON.parse(readFileSync(join(here, 'package.json'), 'utf8'))

const options = {
  absWorkingDir: here,
  outdir: dist,
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  conditions: ['@mcpmoor/source'],
  // The ES build of a dependency can be shaken, and a UMD one hides its `require` calls from the bundler.
  mainFields: ['module', 'main'],
  // These hold native code.
  external: Object.keys(optionalDependencies),
  define: { VERSION: JSON.stringify(version) },
  metafile: true,
  write: false,
}

/** The script sandbox reads QuickJS from a package, and the bundle has none beside it. */
const inlineWasm = {
  name: 'inline-wasm',
  setup({ onLoad }) {
    onLoad({ filter: /script.src.thread.wasm\.js$/ }, async ({ path }) => ({
      contents: (await import(pathToFileURL(path))).default,
      loader: 'binary',
    }))
  },
}

/** Every command loads the part of zod that checks entries. The workspace tools need far more, so they get a copy. */
const ownZod = {
  name: 'own-zod',
  setup(build) {
    const suffix = '?workspace'
    build.onResolve({ filter: /^zod\/|^\./ }, async ({ path, importer, kind, resolveDir, pluginData }) => {
      const isOwn = pluginData === suffix || (path.startsWith('zod/') && importer.includes('workspace-server'))
      if (!isOwn || pluginData === 'resolving') return undefined
      return {
        ...(await build.resolve(path, { kind, resolveDir, pluginData: 'resolving' })),
        suffix,
        pluginData: suffix,
      }
    })
    build.onLoad({ filter: /zod/ }, ({ path, pluginData }) =>
      pluginData === suffix ? { contents: readFileSync(path), pluginData } : undefined,
    )
  },
}

const builds = await Promise.all([
  build({
    ...options,
    entryPoints: { mcpmoor: 'src/bin.ts' },
    splitting: true,
    chunkNames: 'chunks/[name]-[hash]',
    plugins: [ownZod],
  }),
  // The sandbox's chunk looks for its thread's program beside itself.
  build({ ...options, entryPoints: { 'chunks/worker': '../../packages/script/src/worker.js' }, plugins: [inlineWasm] }),
  // So does that of confined servers, for its supervisor.
  build({ ...options, entryPoints: { 'chunks/supervisor': '../../packages/sandbox/src/linux/supervisor.js' } }),
])

/**
 * esbuild would make two getters of each export, which cost at start-up and on every use. Plain members do, since no
 * module of ours exports a variable that changes. A module that CommonJS code requires is the exception: it is wrapped
 * in `__esm`, and sets its exports on first use.
 */
const withPlainExports = (source) =>
  source.includes('= __esm(')
    ? source
    : source.replace(
        /^export \{\n([^}]*)\};$/m,
        (_, names) => `module.exports = { __esModule: true, ${names.replace(/(\S+) as ([\w$]+)/g, '$2: $1')} };`,
      )

/** For a default import it would make a getter of each member, and a built-in module is its own default. */
const withPlainImports = (source) =>
  source.replace(/^import ([\w$]+) from ("node:[\w/]+");$/gm, 'const $1 = require($2);')

/** Tools that guess a file's format, as publint does, would take the words `mcpmoor import"` in a hint for a statement. */
const PREAMBLE = '"use strict";module.exports={};'

/** esbuild splits only ES modules, but Node starts CommonJS faster: no module loader, and built-ins stay lazy. */
async function toCommonJs(source) {
  const { code } = await transform(withPlainImports(withPlainExports(source)), {
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': 'MODULE_URL', 'import.meta.dirname': '__dirname' },
    banner: source.includes('import.meta.url')
      ? `${PREAMBLE}const MODULE_URL=require("url").pathToFileURL(__filename).href;`
      : PREAMBLE,
    legalComments: 'none',
    minify: true,
  })
  return code
}

/** The licence of each package that was bundled, as those licences ask. */
function notices() {
  const folders = builds
    .flatMap(({ metafile }) => Object.values(metafile.outputs))
    .flatMap(({ inputs }) => Object.keys(inputs))
    .map((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file)?.[0])
    .filter(Boolean)
  return [...new Set(folders)].sort().map((folder) => {
    const read = (file) => readFileSync(join(here, folder, file), 'utf8')
    const { name, version, license } = JSON.parse(read('package.json'))
    const file = readdirSync(join(here, folder)).find((file) => /^licen[cs]e/i.test(file))
    return `${name} ${version} (${license})\n\n${file ? read(file).trim() : ''}\n`
  })
}

/** The entry file, with `require` replaced by the chunk loader. */
function withLoader(code) {
  const [shebang, ...rest] = code.split('\n')
  const loader = transformSync(readFileSync(join(here, 'chunk-loader.cjs'), 'utf8'), { minify: true }).code
  return `${shebang}\n${loader};(function(module,require){${rest.join('\n')}})({},module.exports.requireChunk)\n`
}

rmSync(dist, { recursive: true, force: true })
for (const { path, text } of builds.flatMap(({ outputFiles }) => outputFiles)) {
  mkdirSync(dirname(path), { recursive: true })
  const code = await toCommonJs(text)
  if (text.startsWith('#!')) writeFileSync(path, withLoader(code), { mode: 0o755 })
  else writeFileSync(path, code)
}
writeFileSync(join(dist, 'package.json'), '{ "type": "commonjs" }\n')
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), notices().join('\n\n'))
precompile(join(dist, 'mcpmoor.js'))
