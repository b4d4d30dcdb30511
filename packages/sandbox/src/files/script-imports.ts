// What a script loads, read from its text. A file that does not exist counts too, if creating it would get it loaded.
import { existsSync } from 'node:fs'
import path from 'node:path'
import { foldersUpward, isFolder } from '@mcpmoor/store/internal'
import { pathsIn, textOf } from './paths.ts'

export const CODE_FILE = /\.([cm]?[jt]sx?|node|wasm|py[cw]?|(ba|z)?sh|rb|php|pl|lua|ps1|bat|cmd|jar|dll|so|dylib|exe)$/i

const JS_ENDINGS = ['.js', '.mjs', '.cjs', '.ts', '.mts', '.cts', '.jsx', '.tsx', '.json', '.node']
const JS_IMPORT = /\b(?:from|import|require)\s*\(?\s*(["'`])([^"'`\n$]+)\1(?!\s*\+)/g
const JS_COMPUTED_IMPORT = /\b(?:import|require)\s*\(\s*(?!(["'`])[^"'`\n$]*\1\s*[,)])/
const PYTHON_IMPORT = /(?:^|[;:])[ \t]*(?:from[ \t]+([.\w]+)[ \t]+)?import[ \t]+(\([^)]*\)|[^\n#;]+)/gm
const PYTHON_COMPUTED_IMPORT = /\b(import_module|__import__|spec_from_file_location|run_path)\(/
const SHORT_STRING = /(["'`])([\w./@-]{1,200})(?=\1|\$\{)/g

/** The files that Node, or a runner of TypeScript, tries for a path. */
export const moduleFiles = (file: string): string[] => [
  ...(isFolder(file) ? [] : [file]),
  ...JS_ENDINGS.flatMap((ending) => [file + ending, path.join(file, `index${ending}`)]),
  ...['ts', 'tsx'].map((ending) => file.replace(/(?<=\.[cm]?)jsx?$/, ending)).filter((source) => source !== file),
]

/** The files of a dotted name in one folder of Python's search path, with those of the packages on the way. */
export function pythonFiles(folder: string, name: string): string[] {
  return name.split('.').flatMap((_, at, parts) => {
    const file = path.join(folder, ...parts.slice(0, at + 1))
    return [`${file}.py`, path.join(file, '__init__.py')]
  })
}

/** Code files that the script names, and when it works out what to load, those beside it and in folders that it names. */
function namedFiles(text: string, folder: string, cwd: string, computes: boolean): string[] {
  const names = [...new Set([...text.matchAll(SHORT_STRING)].map(([, , name = '']) => name))]
  const named = names.filter((name) => CODE_FILE.test(name))
  const files = named.flatMap((name) => [path.join(folder, name), path.resolve(cwd, name)]).filter(existsSync)
  if (!computes) return files
  const folders = names.filter((name) => /\w/.test(name)).map((name) => path.join(folder, name))
  return [...files, ...pathsIn(folder).filter((file) => CODE_FILE.test(file)), ...folders.filter(isFolder)]
}

const nearest = (folder: string, name: string) =>
  foldersUpward(folder)
    .map((above) => path.join(above, name))
    .find(existsSync)

/** The `paths` of the nearest tsconfig.json, such as `"@/*": ["./src/*"]`. That file may have comments. */
function aliasesAt(folder: string): { start: string; target: string }[] {
  const file = nearest(folder, 'tsconfig.json')
  if (!file) return []
  const text = textOf(file)
  const base = path.resolve(path.dirname(file), /"baseUrl"\s*:\s*"([^"]*)"/.exec(text)?.[1] ?? '.')
  const pairs = /"paths"\s*:\s*\{([^}]*)/.exec(text)?.[1]?.matchAll(/"([^"*]+)\*?"\s*:\s*\[\s*"([^"*]*)/g) ?? []
  return [...pairs].map(([, start = '', target = '']) => ({ start, target: path.join(base, target) }))
}

/** The folder of a Go package, and those of its own module that it imports. */
export function goPackages(start: string): Set<string> {
  const manifest = nearest(start, 'go.mod') ?? ''
  const module = /^module\s+(\S+)/m.exec(textOf(manifest))?.[1]
  const folders = new Set([start])
  for (const folder of folders) {
    for (const file of pathsIn(folder).filter((one) => /(?<!_test)\.go$/.test(one))) {
      for (const [, , name = ''] of textOf(file).matchAll(SHORT_STRING))
        if (module && `${name}/`.startsWith(`${module}/`))
          folders.add(path.join(manifest, '..', name.slice(module.length)))
    }
  }
  return folders
}

export function javaScriptImports(file: string, text: string, cwd: string): string[] {
  const folder = path.dirname(file)
  const aliases = aliasesAt(folder)
  const imported = [...text.matchAll(JS_IMPORT)].flatMap(([, , name = '']) => {
    // A script reads its version there. The fields that decide what runs are protected one by one.
    if (path.basename(name) === 'package.json') return []
    const own = path.resolve(folder, name)
    if (/^[./]/.test(name)) return [...moduleFiles(own), path.join(own, 'package.json')]
    const alias = aliases.find(({ start }) => name.startsWith(start))
    if (alias) return moduleFiles(alias.target + name.slice(alias.start.length))
    // In a monorepo, a package is a link to a folder of the project.
    const packageName = /^(@[\w.-]+\/)?[\w.-]+(?=\/|$)/.exec(name)?.[0]
    if (!packageName) return []
    return foldersUpward(folder)
      .map((above) => path.join(above, 'node_modules', packageName))
      .filter(existsSync)
  })
  const settings = /\bdotenv\b|\bloadEnvFile\b/.test(text) ? [path.join(cwd, '.env')] : []
  return [...imported, ...settings, ...namedFiles(text, folder, cwd, JS_COMPUTED_IMPORT.test(text))]
}

export function pythonImports(file: string, text: string, cwd: string, searchPath: string[]): string[] {
  const folder = path.dirname(file)
  const imported = [...text.matchAll(PYTHON_IMPORT)].flatMap(([, from = '', list = '']) => {
    const dots = /^\.*/.exec(from)?.[0].length ?? 0
    const folders = dots > 0 ? [path.join(folder, '../'.repeat(dots - 1))] : searchPath
    const names = list.split(',').map((item) => [from.slice(dots), /[\w.]+/.exec(item)?.[0]].filter(Boolean).join('.'))
    return names.flatMap((name) => folders.flatMap((start) => pythonFiles(start, name)))
  })
  return [...imported, ...namedFiles(text, folder, cwd, PYTHON_COMPUTED_IMPORT.test(text))]
}
