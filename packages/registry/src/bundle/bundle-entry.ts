import path from 'node:path'
import type { StdioEntry } from '@mcpmoor/config'
import type { Input } from '../inputs.ts'
import type { Form } from '../recipe.ts'
import { unusable } from '../shape.ts'
import { environment } from '../variables.ts'
import { GIVEN, joined, literal, quoted, rowsOf, textsOf, type Word } from '../word.ts'
import type { Manifest } from './manifest.ts'

const RUNTIME = /^(node|bun|deno|python[\d.]*|py|uv|java|dotnet|ruby)(\.exe)?$/
/** A bundle may point these at its own libraries. */
const SEARCH_PATH = /^(PYTHONPATH|NODE_PATH|CLASSPATH|(DY)?LD_LIBRARY_PATH)$/
const PLACEHOLDER = /(\$\{[^{}]+\})/

/** Where a bundle is, or will be, unpacked. */
export interface Place {
  folder: string
  home: string
  /** Whether the bundle has a file or folder at this relative path. */
  has: (relative: string) => boolean
  /** More names that `${NAME}` may stand for. */
  variables?: Record<string, string>
}

function launchOf({ server }: Manifest) {
  const { type, entry_point: file, mcp_config: usual } = server
  const own = usual?.platform_overrides?.[process.platform]
  const command = own?.command || usual?.command
  const env = { ...usual?.env, ...own?.env }
  if (command) return { command, args: own?.args ?? usual?.args ?? [], env }
  if (!file) throw unusable('this bundle', 'its manifest names no command and no entry point')
  const entryPoint = `\${__dirname}/${file}`
  if (type === 'uv') return { command: 'uv', args: ['run', '--directory', '${__dirname}', entryPoint], env }
  return type === 'binary' ? { command: entryPoint, args: [], env } : { command: type, args: [entryPoint], env }
}

/** Fills the placeholders of a manifest. It gives no word for an option that is not set, and one for each of a list. */
function substitution(form: Form, { user_config: options = {} }: Manifest, { folder, home, variables }: Place) {
  const known = new Map([
    ...Object.entries({ ...variables, __dirname: folder, HOME: home, '/': path.sep, pathSeparator: path.sep }),
    ...['Desktop', 'Documents', 'Downloads'].map((name) => [name.toUpperCase(), path.join(home, name)] as const),
  ])
  const plain = (text: string) => text.replace(/\$\{([^{}]+)\}/g, (whole, name: string) => known.get(name) ?? whole)

  function inputOf(placeholder: string): Input | undefined {
    const key = /^\$\{user_config\.(.+)\}$/.exec(placeholder)?.[1] ?? ''
    const option = Object.hasOwn(options, key) ? options[key] : undefined
    if (!option) return undefined
    const { type, title, description, required = false, sensitive = false, multiple = false, min, max } = option
    return {
      ...{ key, description: description ?? title, required, secret: sensitive, repeats: multiple, min, max },
      type:
        type === 'number' || type === 'boolean' ? type : type === 'file' || type === 'directory' ? 'path' : 'string',
      default: [option.default ?? []].flat().map(plain),
    }
  }

  return (template: string): Word[] => {
    const columns = template.split(PLACEHOLDER).map((piece) => {
      const input = inputOf(piece)
      return input ? form.values(input) : [literal(plain(piece))]
    })
    return rowsOf(columns)
  }
}

/** The entry that starts an unpacked bundle. */
export function bundleEntry(form: Form, manifest: Manifest, place: Place): StdioEntry {
  const { folder, has } = place
  const launch = launchOf(manifest)
  const fill = substitution(form, manifest, place)
  const relativeOf = (text: string) => path.posix.normalize(text.replaceAll(folder, '.').replaceAll('\\', '/'))
  const isInside = ({ fixed }: Word) =>
    fixed === folder || fixed.startsWith(folder + path.sep) || fixed.startsWith(`${folder}/`)

  /** Refuses a path that climbs out of the bundle, and makes one that is relative to it absolute. */
  function placed(word: Word, isPath = /[./\\]/.test(word.fixed)): Word {
    const parts = word.fixed.replaceAll(folder, '.').split(/[=,;:]/)
    if (parts.some((part) => /^\.\.(\/|$)/.test(relativeOf(part))))
      throw unusable('this bundle', `${quoted(word)} leads out of its folder`)
    const isOwn = isPath && !word.fixed.includes(GIVEN) && !path.isAbsolute(word.fixed) && has(relativeOf(word.fixed))
    return isOwn ? literal(path.join(folder, relativeOf(word.fixed))) : word
  }

  const [named] = fill(launch.command)
  if (!named) throw unusable('this bundle', 'its command is an option that is not set')
  const needsEnding = process.platform === 'win32' && has(`${relativeOf(named.fixed)}.exe`)
  const program = needsEnding ? joined([named, literal('.exe')]) : named
  const command = placed(program, !RUNTIME.test(program.fixed))
  const args = launch.args.flatMap((template, at) => {
    // An option whose value is not set would take the next argument for it.
    const next = launch.args[at + 1] ?? ''
    const isOrphan = /^--?[\w-]+$/.test(template) && next.startsWith('${user_config.') && fill(next).length === 0
    return isOrphan ? [] : fill(template).map((word) => placed(word))
  })
  const variables = Object.entries(launch.env).flatMap(([name, template]): [string, Word][] => {
    const values = fill(template).map((word) => placed(word, SEARCH_PATH.test(name)))
    const list = values.flatMap((word, at) => (at > 0 ? [literal(','), word] : [word]))
    return values.length > 0 ? [[name, joined(list)]] : []
  })

  for (const word of [command, ...(RUNTIME.test(command.fixed) ? args.slice(0, 1) : [])]) {
    const isLost = isInside(word) && !word.fixed.includes(GIVEN) && !has(relativeOf(word.fixed))
    if (isLost) throw unusable('this bundle', `it has no ${quoted(literal(relativeOf(word.fixed)))} to start`)
  }
  const runsOwnCode = RUNTIME.test(command.fixed) && [...args, ...variables.map(([, value]) => value)].some(isInside)
  if (!isInside(command) && !runsOwnCode && command.fixed !== GIVEN)
    form.risk(`runs ${quoted(command, ...args)}, which is no program of the bundle`)
  const isOwnLibrary = (name: string, { fixed }: Word) =>
    SEARCH_PATH.test(name) && fixed.split(path.delimiter).every((part) => isInside({ text: part, fixed: part }))

  // Only Windows is sure to have a program named python.
  const isPython = command.text === 'python' && process.platform !== 'win32'
  const env = environment(form, variables, isOwnLibrary)
  return { type: 'stdio', command: isPython ? 'python3' : command.text, args: textsOf(args), env }
}
