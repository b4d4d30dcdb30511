import { isPlace, isSecretName, looksRandom } from './values.ts'

/** What the words before an argument say about it. */
export interface Argument {
  /** The part of the word that is a value: all of it, or what follows `--flag=`, `-p` or `NAME=`. */
  value: string
  /** The flag, variable or header that it is the value of. */
  name?: string
  /** `setting` is the value of a variable or header, and `code` is for a shell or an interpreter. */
  kind?: 'secret' | 'setting' | 'code'
}

/** Programs whose own short flags take packages, ports, versions and folders. */
const LAUNCHER =
  /^(npx|npm|pnpm|pnpx|yarn|bunx?|deno|node|uvx?|pipx|python[\d.]*|perl|ruby|docker|podman|nerdctl|cargo|go|dotnet|nix|nix-shell|conda|ssh|mkdir|kubectl)$/
const SUBCOMMAND = /^(run|exec|dlx|tool|compose|container|shell)$/
const FLAG_WITHOUT_VALUE = /^(-[yitdq]{1,3}|--(yes|rm|init|interactive|quiet|silent|no-[\w-]+)?)$/
const SCRIPT_FILE = /\.([cm]?[jt]s|py|rb|pl)$/
const SHELL = /^((ba|da|a|z|k|c|fi|pw)?sh|cmd|powershell|python[\d.]*)$/
const INTERPRETER = /^(node|bun|perl|ruby)$/
/** Programs whose `-p` is always a password. */
const DATABASE_CLIENT = /^(mysql\w*|mariadb|mongo(sh|dump)?|sshpass|cypher-shell|cqlsh)$/
const USER_FLAG = /^(-[uU]|--(proxy-)?user(name)?|--login|--basic)$/
/** Go and Java programs write long flags with one dash. */
const LONG_P_FLAG = /^-p(ort|ath|ro[a-z]+|re[a-z]+|lugin|id|assword|ass|wd)/i
/** Ports and their mappings, versions, hosts, files, packages, and names in kebab or snake case. */
const ORDINARY =
  /^\d{1,5}$|^[\d.]*[.:-][\d.:-]+(\/(tcp|udp))?$|^@?[a-z\d]+([-_./:,]+[a-z\d]+|@(\d+|latest))+$|^[\w-]+\.[a-z]{2,5}$|^(py|python|pypy|http|v)\d+$/

const PASSWORD_WORD = /pass(w|[^a-z]|$)|s[e3]cr[e3]t/i

const programOf = (word: string) => word.replace(/^.*[\\/]|\.(exe|cmd)$/gi, '').toLowerCase()
const isWord = (value: string) => !/^-|\s|\$[({]|`/.test(value) && !isPlace(value)
const mayBePassword = (value: string) =>
  value.length >= 6 && (PASSWORD_WORD.test(value) || (/[^A-Za-z]/.test(value) && !ORDINARY.test(value)))
const isKeyLike = (value: string) =>
  looksRandom(value, true) || (value.length >= 8 && /[a-z]/.test(value) && /[A-Z]/.test(value) && /\d\D/.test(value))

interface Line {
  programs: string[]
  /** A line that names a user mostly has that user's password too. */
  hasUser: boolean
}

/** A short flag means something else to each program, so the value and the rest of the line decide. */
function takesSecret(flag: string, value: string, { programs, hasUser }: Line): boolean {
  if (flag === '-a' && programs.includes('redis-cli')) return true
  if (/^-[pP]$/.test(flag) && hasUser && !/^\d{1,5}$|^-|\$\(|`/.test(value) && !isPlace(value)) return true
  if (!isWord(value)) return false
  if (flag === '-p' && programs.some((program) => DATABASE_CLIENT.test(program))) return true
  if (/^-[pPk]$/.test(flag) && mayBePassword(value)) return true
  return /^-[pPkKtTsaw]$/.test(flag) && !/[=:]|\.[a-z]{2,5}$/.test(value) && isKeyLike(value)
}

function valueOf(flag: string, value: string, line: Line, launcher?: string): Argument {
  const isScript = /^(-[a-z]{0,3}c|\/c|-Command)$/i.test(flag) && line.programs.some((program) => SHELL.test(program))
  if (isScript || (INTERPRETER.test(launcher ?? '') && /^(-[ep]|--eval)$/.test(flag))) return { value, kind: 'code' }
  const setting = /^(-H|--[\w-]*headers?)$/.test(flag)
    ? /^([\w-]+) ?[:=] ?(.+)$/s.exec(value)
    : /^(-e|--env|--build-arg)$/.test(flag) && /^([A-Z\d_]+)=(.+)$/s.exec(value)
  if (setting) return { name: setting[1], value: setting[2] ?? '', kind: 'setting' }
  if (launcher) return { name: flag, value }
  const password = USER_FLAG.test(flag) && /^(?!\d+:\d+$)(?:\$\{[^}]*\}|[^\s:/$])*:(?!\/\/)(.+)$/.exec(value)?.[1]
  if (password) return { value: password, kind: 'secret' }
  return { name: flag, value, kind: takesSecret(flag, value, line) ? 'secret' : undefined }
}

/** Reads a command line, its program first. Gives one item for each word. */
export function readArguments(words: readonly string[]): Argument[] {
  const line: Line = { programs: words.map(programOf), hasUser: false }
  const followsFlag = (at: number) => /^(--?[\w-]+|\/c)$/i.test(words[at - 1] ?? '')

  // A launcher's own arguments end at the package, image or script that it runs.
  let current: string | undefined
  const launchers = words.map((word, at) => {
    const isValue = followsFlag(at) && !FLAG_WITHOUT_VALUE.test(words[at - 1] ?? '') && words[at - 1] !== '-m'
    const isOperand = !isValue && !word.startsWith('-') && !SUBCOMMAND.test(word)
    if (isOperand || SCRIPT_FILE.test(word)) current = undefined
    if (!current && LAUNCHER.test(line.programs[at] ?? '')) current = line.programs[at]
    return current
  })
  line.hasUser = words.some((word, at) => !launchers[at] && /^(-[uU]|-u(root|admin)|--user(name)?(=.*)?)$/.test(word))

  return words.map((word, at): Argument => {
    const [launcher, before = '', flagBefore = ''] = [launchers[at], words[at - 1], words[at - 2]]
    const [, flag, value] = /^(--?[\w.-]+)=(.*)$/s.exec(word) ?? []
    if (flag && value !== undefined && (/^--|^-.$/.test(flag) || isSecretName(flag))) {
      return valueOf(flag, value, line, launcher)
    }
    if (/^-[pu][^-]/.test(word) && !LONG_P_FLAG.test(word) && !launcher) {
      return valueOf(word.slice(0, 2), word.slice(2), line)
    }
    if (/^--?[a-z]/.test(word)) return { value: word }
    if (followsFlag(at)) return valueOf(before, word, line, launcher)
    // mcp-proxy takes a header or a variable as two words.
    const takesPair =
      /^(-H|--headers)$/.test(flagBefore) || (/^(-e|--env)$/.test(flagBefore) && line.programs.includes('mcp-proxy'))
    return takesPair && /^[\w-]+$/.test(before) ? { name: before, value: word, kind: 'setting' } : { value: word }
  })
}

/** The commands in a line of shell code, each as its words without their quotes. */
export function shellCommands(code: string): string[][] {
  const commands: string[][] = [[]]
  for (const [token] of code.matchAll(/(?:"(?:\\.|[^"\\])*"|'[^']*'|\$\{[^{}]*\}|\\.|[^\s;|&()<>`"'])+|[;|&()`\n]/g)) {
    if (/^[;|&()`\n]$/.test(token)) commands.push([])
    else commands.at(-1)?.push(token.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, '$1$2'))
  }
  return commands
}
