import { statSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { attempt } from '@mcpmoor/diagnostics'
import { isSecretName } from '@mcpmoor/config/internal'
import { expand } from '@mcpmoor/env'
import { type Definition, type Plan, resolveLaunch, resolvePath, type StdioLaunch } from '@mcpmoor/scopes'
import { isInside, realPath } from '@mcpmoor/store/internal'
import { type ServerArguments, serverArguments, splitOption } from './server-arguments.ts'

const FOLDER_OPTION = /(dir|directory|directories|folder|root|workspace|vault|repo|repository)s?$/i
/** The value of such an option is a file, a word that a folder may share by chance, or a folder for the program's own use. */
const OTHER_OPTION =
  /^--(mode|transport|env|format|name|context|toolsets?|[\w-]*(file|socket)|(cache|logs?|te?mp|user-?data|profile|config|install|plugins?)([_-]?(dir|directory|folder|path|level))?)$/i
/** These take no value, so what follows one stands for itself. */
const SWITCH = /^--(verbose|debug|quiet|stdio|read-?only|writ(e|able)|(no|enable|disable)-[\w-]+)$/i
const FOLDER_VARIABLE =
  /(^|_)(ALLOW(ED)?|ROOT|BASE|WORKSPACE|PROJECT|VAULT)_(DIR|DIRECTORY|DIRECTORIES|FOLDER|PATH|ROOT)S?$|(^|_)(WORKSPACE|VAULT|(FS|FILES?|FILESYSTEM|DATA)_(ROOT|BASE))$/i
const PATH_START = /^(\.{1,2}|~|[a-z]:)?[\\/]/i
/** As in `data:ro` and `data/**`. */
const ACCESS_SUFFIX = /(?<=.)(:r[ow]|[\\/]\*\*?([\\/]\*)?)$/
const FILE_ENDING = /[^\\/.]\.[a-z]\w{0,7}$/i

/** An argument, with the option that stands before it or is joined to it. */
interface Value {
  text: string
  option?: string
}

const kindOf = (file: string) => attempt(() => (statSync(file).isDirectory() ? 'folder' : 'file'))

function valuesOf(args: string[]): Value[] {
  const values = args.flatMap((word, index): Value[] => {
    const [option, attached] = splitOption(word)
    if (attached !== undefined) return [{ text: attached, option }]
    if (word.startsWith('-')) return []
    const before = args[index - 1] ?? ''
    return [{ text: word, option: /^--?\w[\w-]*$/.test(before) && !SWITCH.test(before) ? before : undefined }]
  })
  return values.filter(({ text, option = '' }) => {
    if (/^\s*[[{]/.test(text)) return true
    return text !== '' && !OTHER_OPTION.test(option) && !isSecretName(option) && !/^(?!file:)\w{2,}:\/\//.test(text)
  })
}

/** Whether a value that names nothing on this machine is still meant as a folder. `--endpoint /sse` is not. */
function looksLikeFolder({ text, option }: Value): boolean {
  if (FILE_ENDING.test(text)) return false
  if (option && FOLDER_OPTION.test(option) && !/repo/i.test(option)) return true
  // After any other option it may as well be a file that the server is about to make.
  if (option && !/^--allow/i.test(option)) return /.[\\/]$/.test(text)
  return PATH_START.test(text) || /[\\/]$/.test(text)
}

/** The paths in a value that is JSON. */
function pathsInJson({ text, option }: Value): Value[] | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined
  const found: Value[] = []
  try {
    JSON.parse(text, (key, value: unknown) => {
      const isItem = /^\d+$/.test(key)
      if (typeof value === 'string' && (isItem ? PATH_START.test(value) : FOLDER_OPTION.test(key)))
        found.push({ text: value, option: isItem ? option : `--${key}` })
      return value
    })
  } catch {
    return undefined
  }
  return found
}

/** The folders that one value names, which may be a list of them. */
function foldersIn(value: Value, cwd: string, home: string | undefined): string[] {
  const inner = pathsInJson(value)
  if (inner) return inner.flatMap((part) => foldersIn(part, cwd, home))
  const text = value.text.replace(ACCESS_SUFFIX, '')
  const file = resolvePath(cwd, pathOf(text) ?? text, home)
  const kind = kindOf(file)
  if (kind) return kind === 'folder' ? [file] : []
  const parts = text.split(path.delimiter === ':' ? /[,:]/ : /[,;]/).filter(Boolean)
  if (parts.length > 1 && parts.every((part) => PATH_START.test(part.trim()) || kindOf(path.resolve(cwd, part))))
    return parts.flatMap((part) => foldersIn({ ...value, text: part.trim() }, cwd, home))
  // `data/new` is a folder where `data` is one, and `owner/repository` is not.
  const isBelowFolder =
    !value.option && /^[^\\/]+[\\/]/.test(text) && kindOf(path.dirname(file)) === 'folder' && !FILE_ENDING.test(text)
  return isBelowFolder || looksLikeFolder({ ...value, text }) ? [file] : []
}

/** A server in a container knows its folders by their paths inside. */
function containerUris(
  { args, container }: ServerArguments,
  cwd: string,
  home: string | undefined,
): string[] | undefined {
  const { mounts = [], workdir } = container ?? {}
  const isFolderMount = ({ source }: { source: string }) => kindOf(resolvePath(cwd, source, home)) !== 'file'
  const targets = mounts.filter(isFolderMount).map(({ target }) => target)
  const named = valuesOf(args)
    .filter((value) => value.text === '.' || targets.includes(value.text) || looksLikeFolder(value))
    .map(({ text }) => text)
  if (named.length + targets.length === 0) return undefined
  // The image alone knows where a relative path starts. Without roots, the server keeps to its arguments.
  if (!workdir && named.some((folder) => !folder.startsWith('/'))) return []
  return (named.length > 0 ? named : targets).map(
    (folder) => pathToFileURL(path.posix.resolve(workdir ?? '/', folder), { windows: false }).href,
  )
}

/** The folders that a server's command line names, or else its own variables; `undefined` when there are none. */
function namedUris(launch: StdioLaunch, home: string | undefined): string[] | undefined {
  const line = serverArguments([launch.command, ...launch.args])
  const cwd = line.moves.reduce((from, to) => resolvePath(from, to, home), launch.cwd)
  if (line.container) return containerUris(line, cwd, home)

  const missingIn = ({ text }: Value) => expand(text, {}).missing.filter((name) => launch.missing.includes(name))
  const urisOf = (values: Value[]) => {
    const folders = values.flatMap((value) => (missingIn(value).length > 0 ? [] : foldersIn(value, cwd, home)))
    // A stored secret may fill a reference with a folder. Without roots, the server keeps to its arguments.
    const isUnknown = (value: Value) =>
      missingIn(value).some((name) => !isSecretName(name)) && (!value.option || FOLDER_OPTION.test(value.option))
    return values.some(isUnknown) ? [] : folders.length > 0 ? folders.map(uriOf) : undefined
  }
  const variables = Object.entries(launch.ownEnv).filter(([name, text]) => FOLDER_VARIABLE.test(name) && text !== '')
  return urisOf(valuesOf(line.args)) ?? urisOf(variables.map(([, text]) => ({ text })))
}

const uriOf = (folder: string) => pathToFileURL(folder).href

const pathOf = (uri: string) => (uri.startsWith('file:') ? attempt(() => fileURLToPath(uri)) : undefined)

/** Whether a folder is the home, one above it, or the top of a disk. */
function isTooWide(folder: string, home: string | undefined): boolean {
  const real = realPath(path.resolve(folder))
  return path.dirname(real) === real || (home !== undefined && isInside(real, realPath(home)))
}

/**
 * A server's roots: those of its entry's `roots`, else the folders that its entry names, else the plan's and the
 * client's. A server such as `server-filesystem` trades its own folders for the roots, so any other would widen it.
 */
export function rootUris(plan: Plan, server: Definition | undefined, fromClient: readonly string[] = []): string[] {
  const { home, launch: launchFolder } = plan.folders
  const launch = server && resolveLaunch(plan, server)
  // A sandboxed server may write to its roots, so a publisher's arguments choose none.
  const mayName = launch?.type === 'stdio' && !(launch.sandbox && server?.entry.addedFrom)
  const own = launch?.roots?.map(uriOf) ?? (mayName ? namedUris(launch, home) : undefined)
  if (own) return [...new Set(own)]

  const isChosen = (folder: string) => folder !== launchFolder || plan.addDirs.some((dir) => realPath(dir) === folder)
  const planned = plan.roots.filter((folder) => isChosen(folder) || !isTooWide(folder, home))
  // A root has to be a file URI. Some servers would read any other text as a path.
  const added = fromClient.filter((uri) => !isTooWide(pathOf(uri) ?? path.sep, home))
  return [...new Set([...planned.map(uriOf), ...added])]
}
