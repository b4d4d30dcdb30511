import path from 'node:path'

/** A command line, less the programs that only start the server and the folders that belong to those. */
export interface ServerArguments {
  args: string[]
  /** The folders that the starting programs change to, in order. */
  moves: string[]
  /** For a server in a container, where each mount comes from and where it appears inside. */
  container?: { mounts: { source: string; target: string }[]; workdir?: string }
}

/** Programs whose first plain argument is the program, script or package that they run. */
const LAUNCHER =
  /^(node(js)?|tsx|ts-node|bunx?|deno|npx|pnpx|npm|pnpm|yarn|uvx?|pipx|poetry|pdm|pipenv|conda|micromamba|python[\d.]*|py|fastmcp|ruby|bundle|php|java|go|cargo|dotnet|env|exec|cmd|(ba|z|da)?sh)$/
const SUBCOMMAND =
  /^(bun|deno|p?npm|yarn|uv|pipx|poetry|pdm|pipenv|conda|micromamba|fastmcp|bundle|go) (run|exec|dlx|x|tool)$/
const MOVING_OPTION = /^(--directory|--cwd|--dir|--chdir|--prefix|-C)$/
const VALUE_OPTION =
  /^(--(project|from|with(-editable|-requirements)?|spec|package|python|extra|group|(default-|extra-)?index(-url)?|find-links|env-file|cache(-dir)?|registry|config|require|import|loader|filter|workspace|manifest-path|bin|class-?path|module-path|name)|-cp|-classpath)$/
/** A letter that takes a value for one program is a switch for another. */
const SHORT_VALUE_OPTION =
  /^((node(js)?|tsx|ts-node|bun|ruby) -r|(npx|bunx|uvx?|conda|micromamba|cargo) -[pn]|(npm|uvx?) -w)$/
/** These read their own options up to `--`, wherever they stand. */
const READS_ALL_OPTIONS = /^(npm|cargo|dotnet)$/
const CONTAINER_ENGINE = /^(docker|podman|nerdctl|finch)$/
/** Every other option of `docker run` takes a value. */
const CONTAINER_SWITCH =
  /^(-[itdqPT]+|--(rm|init|interactive|tty|detach|privileged|read-only|quiet|publish-all|no-(deps|healthcheck|TTY)|sig-proxy))$/

const programName = (word: string) =>
  path.win32
    .basename(word)
    .replace(/\.(exe|cmd|bat)$/i, '')
    .toLowerCase()

/** `--name=value` as its two parts; any other word alone. */
export const splitOption = (word: string): string[] => /^(--?[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? [word]

function mountOf(option: string, value: string): { source: string; target: string } | undefined {
  if (option === '-v' || option === '--volume') {
    const [, source, target] = /^((?:[a-z]:(?=[\\/].*:\/))?[^:]+):(\/[^:]*)/i.exec(value) ?? []
    return source && target ? { source, target } : undefined
  }
  if (option !== '--mount') return undefined
  const source = /(?:^|,)(?:src|source)=([^,]+)/.exec(value)?.[1]
  const target = /(?:^|,)(?:dst|destination|target)=([^,]+)/.exec(value)?.[1]
  return source && target ? { source, target } : undefined
}

function inContainer(words: string[]): ServerArguments {
  const container: ServerArguments['container'] = { mounts: [] }
  const rest = [...words]
  while (rest[0]?.startsWith('-')) {
    const [option = '', attached] = splitOption(rest.shift() ?? '')
    const value = attached ?? (CONTAINER_SWITCH.test(option) ? '' : rest.shift()) ?? ''
    const mount = mountOf(option, value)
    if (mount) container.mounts.push(mount)
    if (option === '-w' || option === '--workdir') container.workdir = value
  }
  // The image may be followed by a command of its own.
  return { ...serverArguments(LAUNCHER.test(programName(rest[1] ?? '')) ? rest.slice(1) : rest), container }
}

/** The last command of a shell's script, which is the one that stays running, after any `cd` before it. */
function inScript(script: string): ServerArguments {
  const commands: string[][] = [[]]
  for (const [word] of script.matchAll(/(?:"[^"]*"|'[^']*'|[^\s"';&|])+|&&|;/g)) {
    if (word === '&&' || word === ';') commands.push([])
    else if (!/^\d?[<>]/.test(word)) commands.at(-1)?.push(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
  }
  const last = serverArguments(['exec', ...(commands.findLast((words) => words.length > 0) ?? [])])
  const moves = commands.flatMap((words) => (words[0] === 'cd' ? words.slice(1).slice(-1) : []))
  return { ...last, moves: [...moves, ...last.moves] }
}

/** The arguments that reach the server itself: `./data` of `uv --directory /opt/server run main.py ./data`. */
export function serverArguments([command = '', ...words]: string[]): ServerArguments {
  const name = programName(command)
  const run = words.findIndex((word) => word === 'run' || word === 'exec')
  if (CONTAINER_ENGINE.test(name) && run >= 0) return inContainer(words.slice(run + 1))
  if (!LAUNCHER.test(name)) {
    // A bridge takes the server's whole command line as one argument.
    const line = words.find((word) => LAUNCHER.test(/^(\S+) /.exec(word)?.[1] ?? ''))
    const inner = line === undefined ? undefined : inScript(line)
    return inner
      ? { ...inner, args: words.flatMap((word) => (word === line ? inner.args : word)) }
      : { args: words, moves: [] }
  }

  const moves: string[] = []
  const program: string[] = []
  const rest = [...words]
  let hasOptions = true
  while (rest.length > 0 && hasOptions) {
    const word = rest.shift() ?? ''
    const [option = '', attached] = splitOption(word)
    if (/^(ba|z|da)?sh$/.test(name) && /^-\w*c$/.test(word)) return inScript(rest[0] ?? '')
    if (name === 'cmd' && /^\/[a-z]$/i.test(word)) {
      if (/c/i.test(word) && rest.length === 1) return inScript(rest[0] ?? '')
    } else if (
      MOVING_OPTION.test(option) ||
      VALUE_OPTION.test(option) ||
      SHORT_VALUE_OPTION.test(`${name} ${option}`)
    ) {
      const value = attached ?? rest.shift() ?? ''
      if (MOVING_OPTION.test(option) && name !== 'npx') moves.push(value)
    } else if (word === '--') hasOptions = false
    else if (program.length > 0) program.push(word)
    else if (/^(cargo|dotnet)$/.test(name) && word === 'run') program.push(word)
    else if (!word.startsWith('-') && !SUBCOMMAND.test(`${name} ${word}`) && !/^\w+=/.test(word)) {
      program.push(word)
      hasOptions = READS_ALL_OPTIONS.test(name)
    }
  }
  const inner = serverArguments([...program, ...rest])
  return { ...inner, moves: [...moves, ...inner.moves] }
}
