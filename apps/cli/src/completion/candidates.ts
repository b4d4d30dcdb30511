import type { ArgumentSpec, Command, OptionSpec } from '../framework/command.ts'
import type { Invocation } from '../framework/context.ts'
import { GLOBAL_OPTIONS } from '../specs/global-options.ts'
import { isJoinedName, STDIO_TARGET } from '../specs/words.ts'
import type { Candidate } from './known-names.ts'

/** What the words before the cursor say. Unlike the parser, this accepts a line that is not finished. */
interface Typed {
  command?: Command
  args: string[]
  values: Map<string, string[]>
  /** The option whose value comes next. */
  open?: OptionSpec
  /** After `--`, no word is an option. */
  plain: boolean
  /** The command is unknown, or the words are another program's. */
  foreign: boolean
}

const optionsOf = ({ command }: Typed) => [...(command?.options ?? []), ...GLOBAL_OPTIONS]
const optionNamed = (typed: Typed, flag: string) =>
  optionsOf(typed).find(({ name, short }) => flag === `--${name}` || (short && flag === `-${short}`))

function readWords(words: string[], commands: Command[]): Typed {
  const typed: Typed = { args: [], values: new Map(), plain: false, foreign: false }
  const set = ({ name }: OptionSpec, value: string) =>
    typed.values.set(name, [...(typed.values.get(name) ?? []), value])
  for (const word of words) {
    if (typed.open) {
      set(typed.open, word)
      typed.open = undefined
    } else if (word === '--' && !typed.plain) typed.plain = true
    else if (/^-./.test(word) && !typed.plain) {
      const [flag = '', value] = word.split(/=(.*)/s)
      const option = optionNamed(typed, flag)
      if (option?.value && value === undefined) typed.open = option
      else if (option) set(option, value ?? '')
    } else if (typed.command) {
      typed.args.push(word)
      if (typed.command.handsOver?.(typed.args, (name) => typed.values.get(name)?.[0]))
        return { ...typed, foreign: true }
    } else if (word !== 'mcp' && word !== 'help') {
      typed.command = commands.find(({ name }) => name === word)
      if (!typed.command) return { ...typed, foreign: true }
    }
  }
  return typed
}

async function valuesOf(
  cli: Invocation,
  typed: Typed,
  spec: ArgumentSpec | undefined,
  word: string,
): Promise<Candidate[]> {
  const { complete, choices, suggestions } = spec ?? {}
  if (complete !== 'server' && complete !== 'tool' && complete !== 'argument')
    return (choices ?? suggestions ?? []).map((word) => ({ word }))
  const specs = typed.command?.arguments ?? []
  const { knownNames } = await import('./known-names.ts')
  const known = await knownNames(cli, typed.values)
  const takes = (kind: string) => specs.some(({ complete }) => complete === kind)
  if (complete === 'server') return takes('tool') && isJoinedName(word) ? known.joinedTools(word) : known.servers()
  const serverAt = specs.findIndex(({ complete }) => complete === 'server')
  const words = typed.args.slice(Math.max(0, serverAt))
  const [first = ''] = words
  const isJoined = isJoinedName(first) && !known.servers().some(({ word }) => word === first)
  if (complete === 'tool' && !isJoined) return known.tools(first)
  const naming = isJoined ? 1 : 2
  return takes('argument') ? known.toolArguments(words.slice(0, naming), words.slice(naming), word) : []
}

/** What may stand in place of `word`, and whether the shell is to offer paths too. */
export async function candidatesFor(
  cli: Invocation,
  commands: Command[],
  before: string[],
  word: string,
): Promise<{ candidates: Candidate[]; paths?: 'file' | 'folder' }> {
  const typed = readWords(before, commands)
  const matching = (all: Candidate[]) => all.filter((candidate) => candidate.word.startsWith(word))
  if (typed.foreign) return { candidates: [], paths: 'file' }

  const inline = typed.open || typed.plain ? undefined : /^(--[\w-]+)=/.exec(word)
  const option = typed.open ?? (inline ? optionNamed(typed, inline[1] ?? '') : undefined)
  if (!option && word.startsWith('-') && !typed.plain) {
    const shown = optionsOf(typed).filter(({ hidden }) => !hidden)
    return { candidates: matching(shown.map(({ name, summary }) => ({ word: `--${name}`, summary }))) }
  }
  if (!option && !typed.command)
    return { candidates: matching(commands.map(({ name, summary }) => ({ word: name, summary }))) }

  if (typed.values.has('stdio')) typed.args.unshift(STDIO_TARGET)
  const specs = typed.command?.arguments ?? []
  const spec = option ?? specs[typed.args.length] ?? (specs.at(-1)?.repeats ? specs.at(-1) : undefined)
  const head = option?.value?.includes(',') && word.includes(',') ? word.replace(/[^,]*$/, '') : (inline?.[0] ?? '')
  const values = await valuesOf(cli, typed, spec, word)
  const paths = spec?.complete === 'file' || spec?.complete === 'folder' ? spec.complete : undefined
  return { candidates: matching(values.map((value) => ({ ...value, word: head + value.word }))), paths }
}
