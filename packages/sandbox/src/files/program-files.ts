import { existsSync } from 'node:fs'
import path from 'node:path'
import { attempt } from '@mcpmoor/diagnostics'
import { isObject } from '@mcpmoor/raw-json'
import { foldersUpward, isFolder, realPath } from '@mcpmoor/store/internal'
import { type Env, pathsIn, type PathSet, textOf } from './paths.ts'
import { CODE_FILE, goPackages, javaScriptImports, moduleFiles, pythonFiles, pythonImports } from './script-imports.ts'
import { commandsIn, withoutPrefixes } from './shell-words.ts'

/** Something that gets run, whose code the tools therefore do not change. */
export interface Program {
  /** For messages, such as `the server "docs"`. */
  name: string
  /** A line for the shell, or a program and its arguments. */
  command: string | string[]
  cwd: string
  env?: Env
}

/** A part of a `package.json` that decides what is run. The rest of that file is everyday work. */
export interface ManifestField {
  file: string
  keys: string[]
  reason: string
}

const JS_RUNNER = /^(node(js)?|tsx|ts-node|deno|bunx?|npx|pnpx|npm|pnpm|yarn)$/
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/
const PYTHON = /^(python[\d.]*|py|uv|poetry|pdm|pipenv|hatch|fastmcp)$/
const SHELL = /^((ba|z|da|k)?sh|source|\.|ruby|perl|php|pwsh|powershell)$/
const SUBCOMMAND = /^(run|run-script|exec|x|dlx|tool|watch)$/
const MOVING_OPTION = /^(--directory|--cwd|--dir|--prefix|--project|-C)$/
const LOADING_OPTION = /^(-r|--require|--import|--(experimental-)?loader|--preload|--env-file(-if-exists)?|--config)$/
const LOADING_VARIABLES = ['BASH_ENV', 'LD_PRELOAD', 'LD_LIBRARY_PATH', 'NODE_PATH', 'CLASSPATH', 'RUBYLIB', 'PATH']
const JS_SETTINGS = ['node_modules', '.npmrc', '.yarnrc', '.yarnrc.yml', '.pnpmfile.cjs', '.pnp.cjs', 'bunfig.toml']
const UV_SETTINGS = ['pyproject.toml', 'uv.toml', 'uv.lock', 'setup.py', '.python-version']

/** Programs that build or read a whole project as they start, with the files that go into it. */
const BUILDERS: [RegExp, RegExp][] = [
  [/\bcargo run\b/, /\.rs$|^(Cargo|config|rust-toolchain)\.toml$/],
  [/\bdotnet run\b/, /\.([cf]s|[cf]sproj|props|targets)$/],
  [/^(mvnw?|gradlew?) .*(run|exec:java)\b/i, /\.(java|kts?|gradle)$|^pom\.xml$/],
  [/\bcompose\b.*\b(run|up)\b/, /^(docker-)?compose.*\.ya?ml$/],
  [/^(make|just)\b/, /^(GNU)?makefile$|\.mk$|^justfile$/i],
  [/^(bundle exec|deno)\b/, /^(Gemfile|deno\.jsonc?)$/],
]

export function fieldOf(manifest: string, keys: string[]): unknown {
  const top = attempt((): unknown => JSON.parse(manifest.replace(/^\ufeff/, '')))
  return keys.reduce((value, key) => (isObject(value) ? value[key] : undefined), top)
}

/** Finds the files that one program runs, by reading its command line and its scripts. Nothing is started. */
export class ProgramFiles {
  readonly #found: PathSet
  readonly #fields: ManifestField[]
  readonly #reason: string
  readonly #env: Env
  readonly #seen = new Set<string>()
  readonly #pythonPath: string[] = []

  constructor(found: PathSet, fields: ManifestField[], name: string, env: Env) {
    this.#found = found
    this.#fields = fields
    this.#reason = `is run by ${name}`
    this.#env = env
  }

  addProgram({ command, cwd }: Pick<Program, 'command' | 'cwd'>): void {
    const listed = (name: string) => (this.#env[name]?.split(path.delimiter) ?? []).map((one) => path.resolve(cwd, one))
    for (const file of LOADING_VARIABLES.flatMap(listed)) this.#add(file)
    for (const folder of listed('PYTHONPATH')) this.#addPythonFolder(folder)
    if (this.#env.NODE_OPTIONS) this.#addLine(`node ${this.#env.NODE_OPTIONS}`, cwd)
    if (typeof command === 'string') this.#addLine(command, cwd)
    else this.#addCommand(command, cwd)
  }

  addScript(given: string, cwd: string, kind?: 'shell' | 'module'): void {
    const file = realPath(given)
    if (!this.#isNew(file)) return
    this.#add(file)
    if (/[\\/](node_modules|site-packages)[\\/]/.test(file)) return
    const text = textOf(file)
    const interpreter = /^#!.*/.exec(text)?.[0] ?? ''
    const folder = path.dirname(file)
    let loaded: string[] = []
    if (text === '') return
    if (/\.[cm]?[jt]sx?$/.test(file) || /node|deno|bun|tsx/.test(interpreter)) {
      this.#addJavaScriptFolder(folder)
      loaded = javaScriptImports(file, text, cwd)
    } else if (file.endsWith('.py') || /python|uv run/.test(interpreter)) {
      if (kind !== 'module') this.#addPythonFolder(folder)
      this.#add(path.join(folder, '__pycache__'))
      loaded = pythonImports(file, text, cwd, this.#pythonPath)
    } else if (kind === 'shell' || /sh\b/.test(interpreter) || /\.(ba|z)?sh$/.test(file)) {
      // A script reaches its neighbours through its own folder, in a variable or as $(dirname "$0").
      const beside = text.replace(/\$\(dirname [^)]*\)|\$\{(0|BASH_SOURCE[^%}]*)%\/\*\}/g, '$$OWN_FOLDER')
      this.#addLine(beside, cwd, folder)
    } else {
      const named = [...text.matchAll(/\b(?:require|include|load)\w*\b[^"'\n]*["']([\w./-]+)["']/g)]
      loaded = named.flatMap(([, name = '']) => ['', path.extname(file)].map((end) => path.join(folder, name + end)))
    }
    for (const other of loaded) this.addScript(other, cwd, 'module')
  }

  #isNew(key: string): boolean {
    return this.#seen.size < this.#seen.add(key).size
  }

  #add(file: string): void {
    this.#found.addBesideRoots(file, this.#reason)
  }

  /** A variable that is not known is taken for the script's own folder, as it most often is. */
  #addLine(line: string, cwd: string, ownFolder = cwd): void {
    const expand = (word: string) =>
      word.replace(/^~(?=\/|$)/, '$$HOME').replace(/\$\{(\w+)[^}]*\}|\$(\w+)/g, (_, braced?: string, bare?: string) => {
        const name = braced ?? bare ?? ''
        return name === 'PWD' ? cwd : (this.#env[name] ?? ownFolder)
      })
    for (const words of commandsIn(line).map((command) => command.map(expand))) {
      if (words[0] === 'cd') cwd = path.resolve(cwd, words.at(-1) ?? '.')
      else this.#addCommand(words, cwd)
    }
  }

  #addCommand(all: string[], cwd: string): void {
    const [program, ...rest] = withoutPrefixes(all)
    if (program === undefined) return
    const name = path.basename(program).replace(/\.(exe|cmd|bat)$/i, '')
    const words = rest.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word])
    if (/[\\/]/.test(program)) {
      const file = path.resolve(cwd, program)
      if (!isFolder(file)) this.addScript(file, cwd, CODE_FILE.test(file) ? undefined : 'shell')
      if (existsSync(path.join(file, '../../pyvenv.cfg'))) this.#add(path.join(file, '../..'))
    }
    for (const [at, word] of words.entries()) {
      if (MOVING_OPTION.test(word) && name !== 'npx') cwd = path.resolve(cwd, words[at + 1] ?? '.')
    }
    const built = BUILDERS.find(([command]) => command.test([name, ...words].join(' ')))?.[1]
    // A shell's start-up files run in the home folder, and their commands are not about every project below it.
    if (built && cwd !== this.#env.HOME) this.#found.add(cwd, this.#reason, (file) => built.test(path.basename(file)))
    if (name === 'go' && words[0] === 'run') this.#addGoCommand(words, cwd)
    if (JS_RUNNER.test(name)) this.#addJavaScriptFolder(cwd)
    if (/^(npx|pnpx|bunx)$/.test(name)) this.#addField(cwd, ['bin'])
    if (/^(uv|poetry|pdm|pipenv|hatch)$/.test(name)) this.#addPythonProject(cwd, name, words)

    let wantsScript = JS_RUNNER.test(name) || PYTHON.test(name) || SHELL.test(name)
    for (const [at, word] of words.entries()) {
      const [option = '', file] = [words[at - 1], path.resolve(cwd, word)]
      if (word.startsWith('-') || MOVING_OPTION.test(option) || (wantsScript && SUBCOMMAND.test(word))) continue
      if (wantsScript && SHELL.test(name) && /^-\w*c$/.test(option)) return this.#addLine(word, cwd)
      if (wantsScript && /^(-e|--eval|-p|-c)$/.test(option) && /\W/.test(word)) return this.#addInline(word, name, cwd)
      if (wantsScript && option === '-m') return this.#addPythonModule(cwd, word)
      if (wantsScript && LOADING_OPTION.test(option)) this.#addEntry(file, cwd, name)
      else if (/^(-cp|-classpath|--class-path)$/.test(option))
        for (const part of word.split(path.delimiter)) this.#add(path.resolve(cwd, part.replace(/\*$/, '')))
      else if ([JS_RUNNER, PYTHON].some((runner) => runner.test(word))) return this.#addCommand(words.slice(at), cwd)
      else if (wantsScript && PACKAGE_MANAGER.test(name) && !CODE_FILE.test(word)) {
        this.#addPackageScript(cwd, word)
        wantsScript = false
      } else if (wantsScript || CODE_FILE.test(word)) {
        this.#addEntry(file, cwd, name)
        wantsScript = false
      }
    }
  }

  /** The script that a runner is given, which for Node may be a package's folder or lack its ending. */
  #addEntry(file: string, cwd: string, runner: string): void {
    if (/^(node(js)?|tsx|ts-node|bun)$/.test(runner)) {
      const main = isFolder(file) && this.#addField(file, ['main'])
      const starts = [file, ...(typeof main === 'string' ? [path.join(file, main)] : [])]
      for (const script of starts.flatMap(moduleFiles)) this.addScript(script, cwd)
    } else if (!isFolder(file))
      this.addScript(file, cwd, SHELL.test(runner) && !CODE_FILE.test(file) ? 'shell' : undefined)
    else if (PYTHON.test(runner)) this.addScript(path.join(file, '__main__.py'), cwd)
  }

  #addGoCommand(words: string[], cwd: string): void {
    const target = words.find((word) => /^[./]|\.go$/.test(word))
    if (target === undefined) return
    for (const folder of goPackages(path.resolve(cwd, target.endsWith('.go') ? path.dirname(target) : target))) {
      const real = realPath(folder)
      this.#found.add(real, this.#reason, (file) => /^[^\\/]+(?<!_test)\.go$/.test(path.relative(real, file)))
    }
  }

  #addInline(code: string, runner: string, cwd: string): void {
    const file = path.join(cwd, 'inline')
    if (PYTHON.test(runner)) this.#addPythonFolder(cwd)
    const loaded = PYTHON.test(runner) ? pythonImports(file, code, cwd, [cwd]) : javaScriptImports(file, code, cwd)
    for (const script of loaded) this.addScript(script, cwd, 'module')
  }

  /** Gives the field's value in the nearest `package.json`. */
  #addField(folder: string, keys: string[]): unknown {
    for (const above of foldersUpward(realPath(folder))) {
      const file = path.join(above, 'package.json')
      this.#fields.push({ file, keys, reason: this.#reason })
      if (existsSync(file)) return fieldOf(textOf(file), keys)
    }
    return undefined
  }

  #addPackageScript(cwd: string, name: string): void {
    if (!this.#isNew(`${cwd}\0${name}`)) return
    for (const script of [`pre${name}`, name, `post${name}`]) {
      const line = this.#addField(cwd, ['scripts', script])
      if (typeof line === 'string') this.#addLine(line, cwd)
    }
  }

  #addJavaScriptFolder(folder: string): void {
    if (!this.#isNew(`${folder}\0`)) return
    this.#addField(folder, ['imports'])
    for (const above of foldersUpward(folder)) for (const name of JS_SETTINGS) this.#add(path.join(above, name))
  }

  /** Python looks here first for every module, those of its own library too, so a new module can take the place of any. */
  #addPythonFolder(given: string): void {
    const folder = realPath(given)
    if (this.#pythonPath.includes(folder)) return
    this.#pythonPath.push(folder)
    const isModule = (file: string) => /^\w+([\\/]__init__)?\.(pyc?|pyd|so)$/.test(path.relative(folder, file))
    const reason = `could be loaded in place of a module that ${this.#reason}`
    this.#found.add(
      folder,
      reason,
      (file) => isModule(file) && !/^test_/.test(path.basename(file)) && !existsSync(file),
    )
  }

  #addPythonModule(cwd: string, name: string): void {
    const folders = [cwd, path.join(cwd, 'src')].filter(isFolder)
    this.#addPythonFolder(cwd)
    this.#pythonPath.push(...folders)
    for (const folder of [...this.#pythonPath])
      for (const file of pythonFiles(folder, `${name}.__main__`)) this.addScript(file, cwd, 'module')
  }

  /** These tools install what the project's files say before they run anything. */
  #addPythonProject(cwd: string, tool: string, words: string[]): void {
    if (words[0] === 'tool') return
    const folder = foldersUpward(cwd).find((above) => existsSync(path.join(above, 'pyproject.toml'))) ?? cwd
    for (const name of ['.venv', ...(tool === 'uv' ? UV_SETTINGS : [])]) this.#add(path.join(folder, name))
    this.#pythonPath.push(...pathsIn(folder).filter((file) => path.basename(file) === 'src'))
    const scripts = textOf(path.join(folder, 'pyproject.toml')).matchAll(/^"?([\w.-]+)"?\s*=\s*["']([\w.]+):/gm)
    for (const [, name = '', module = ''] of scripts) if (words.includes(name)) this.#addPythonModule(folder, module)
  }
}
