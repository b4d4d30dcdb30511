import { didYouMean, nearest } from '@mcpmoor/diagnostics'
import { parseArgs } from 'node:util'
import { STDIO_TARGET } from '../specs/words.ts'
import type { Command, OptionSpec } from './command.ts'
import type { Input } from './context.ts'
import { usage } from './failure.ts'
import { usageLine } from './help.ts'

/** On its own, none of these is a server. */
const LAUNCHER = /^(node|npx|npm|pnpm|tsx|deno|bun|python3?|uvx?|go|cargo|java|dotnet|docker)$/

/** Sorts words into options and others, and judges none: every refusal is ours, with a hint. */
function tokenize(args: string[], specs: OptionSpec[]) {
  const options = Object.fromEntries(
    specs.map(({ name, short, value }) => [
      name,
      { type: value ? 'string' : 'boolean', ...(short && { short }) } as const,
    ]),
  )
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true })
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1]
    if (token.kind !== 'positional' || before?.kind !== 'option' || before.value === undefined) continue
    if (specs.find(({ name }) => name === before.name)?.further?.test(token.value))
      tokens[at] = { ...before, index: token.index, value: token.value, inlineValue: true }
  }
  return tokens
}

/** Takes the command's name out of `argv`. A leading `mcp` is dropped, so that `claude mcp` lines carry over. */
export function splitCommand(argv: string[], globals: OptionSpec[]): { name?: string; rest: string[] } {
  const words = tokenize(argv, globals).filter((token) => token.kind === 'positional')
  const taken = words.slice(0, words[0]?.value === 'mcp' ? 2 : 1)
  const name = taken.length === 1 && words[0]?.value === 'mcp' ? undefined : taken.at(-1)?.value
  return { name, rest: argv.filter((_, index) => !taken.some((word) => word.index === index)) }
}

/** Reads the options and arguments of `command`, or the global options alone when there is no command. */
export function parseInput(words: string[], globals: OptionSpec[], command?: Command): Input {
  const specs = [...(command?.options ?? []), ...globals]
  const help = `see "mcpmoor ${command ? `${command.name} ` : ''}--help"`
  const args: string[] = []
  const given = new Map<string, string[]>()

  for (const token of tokenize(words, specs)) {
    if (token.kind === 'option-terminator') {
      args.push(...words.slice(token.index + 1))
      break
    }
    if (token.kind === 'positional') {
      args.push(token.value)
      if (!command?.handsOver?.(args, (name) => given.get(name)?.[0])) continue
      // In `npx -- -y pkg` the dashes only keep `-y` from us. Further on, as in `npm start -- -x`, they are the child's.
      args.push(...words.slice(token.index + (words[token.index + 1] === '--' ? 2 : 1)))
      break
    }
    const spec = specs.find(({ name }) => name === token.name)
    if (!spec) {
      if (!token.rawName.startsWith('--')) throw usage(`unknown option ${token.rawName}`, help)
      const names = specs.map(({ name }) => name)
      const near = nearest(token.name, names)
      const assigns = command?.arguments?.at(-1)?.name.includes('=')
      const otherwise = assigns ? `write an argument as ${token.name}=VALUE` : help
      throw usage(`unknown option ${token.rawName}`, near ? `did you mean --${near}?` : otherwise)
    }
    const earlier = given.get(spec.name) ?? []
    const value = optionValue(spec, token, help)
    if (!spec.repeats && earlier.some((other) => other !== value)) throw usage(`--${spec.name} was given twice`, help)
    given.set(spec.name, [...earlier, value])
  }

  if (LAUNCHER.test(given.get('stdio')?.[0] ?? ''))
    throw usage('--stdio takes the whole command as one word', 'put it in quotes: --stdio "node server.js"')
  if (given.has('stdio')) args.unshift(STDIO_TARGET)
  if (given.has('header') && args.length === 0 && specs.some(({ name }) => name === 'stdio'))
    throw usage('-H goes with a URL', help)
  if (command && !given.has('help') && !given.has('version')) checkArguments(command, args)
  return inputOf(args, given)
}

export function inputOf(args: string[], given: Map<string, string[]>): Input {
  const values = (name: string) => given.get(name) ?? []
  return { args, flag: (name) => given.has(name), value: (name) => values(name)[0], values }
}

/** Refuses an option that is given without one that it goes with. */
export function checkNeeds(input: Input, { options = [] }: Command): void {
  for (const { name, needs } of options) {
    const missing = input.flag(name) && needs?.find((other) => !input.value(other))
    if (missing) throw usage(`--${name} goes with --${missing}`)
  }
}

function optionValue(
  spec: OptionSpec,
  token: { rawName: string; value?: string; inlineValue?: boolean },
  help: string,
) {
  const { rawName, value, inlineValue } = token
  if (!spec.value) {
    if (value !== undefined) throw usage(`${rawName} takes no value`, help)
    return ''
  }
  if (value === undefined || (!inlineValue && /^-[^\d]/.test(value))) {
    throw usage(`${rawName} needs a value: ${spec.choices?.join(', ') ?? spec.value}`, help)
  }
  checkChoice(rawName, value, spec)
  return value
}

function checkArguments(command: Command, args: string[]) {
  const specs = command.arguments ?? []
  const hint = `usage: ${usageLine(command)}`
  specs.forEach((spec, index) => {
    const value = args[index]
    if (value !== undefined) checkChoice(spec.name, value, spec)
    else if (!spec.optional) throw usage(`${spec.name} is missing`, hint)
  })
  // The surplus words are not echoed: a header that lost its quotes would show its token.
  if (args.length > specs.length && !specs.at(-1)?.repeats)
    throw usage(`too many arguments for "${command.name}"`, hint)
}

function checkChoice(what: string, value: string, { choices, meanings }: OptionSpec) {
  if (!choices || choices.includes(value)) return
  const hint = didYouMean(meanings?.get(value) ?? value, choices)
  throw usage(`${what} must be one of ${choices.join(', ')}, not "${value}"`, hint)
}
