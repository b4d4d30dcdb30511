import { McpmoorError } from '@mcpmoor/diagnostics'
import type { Prompt, Resource } from '@mcpmoor/protocol'
import { scalarText } from '@mcpmoor/raw-json'
import { adaptPrompt, qualifiedName } from '@mcpmoor/tool-schema/internal'
import type { Listed } from './api.ts'

/** Splits `@server:uri`. The known names settle where a name that holds colons ends, as a plugin's does. */
export function parseMention(text: string, servers: Iterable<string>): { server: string; uri: string } | undefined {
  if (!text.startsWith('@')) return undefined
  const known = [...servers].filter((name) => text.startsWith(`@${name}:`)).sort((a, b) => b.length - a.length)
  const server = known[0] ?? text.slice(1, Math.max(text.indexOf(':'), 1))
  const uri = text.slice(server.length + 2)
  return server && uri ? { server, uri } : undefined
}

/** How far the letters of `typed` lie apart in `text`; `Infinity` when they do not all stand there in order. */
function spread(typed: string, text: string): number {
  if (text.includes(typed)) return 0
  let [first, at] = [-1, -1]
  for (const letter of typed) {
    at = text.indexOf(letter, at + 1)
    if (at < 0) return Infinity
    if (first < 0) first = at
  }
  return at - first
}

/** The mentions that a partly typed one may mean, closest first. Letters may be skipped. */
export function completeMention(typed: string, resources: Listed<Resource>[]): string[] {
  const wanted = typed.replace(/^@/, '').toLowerCase()
  return resources
    .map(({ server, definition: { value } }) => {
      const mention = `@${server}:${value.uri}`
      const texts = [mention, scalarText(value.name)]
      return { mention, cost: Math.min(...texts.map((text) => spread(wanted, text.toLowerCase()))) }
    })
    .filter(({ cost }) => cost < Infinity)
    .sort((a, b) => a.cost - b.cost || a.mention.length - b.mention.length)
    .map(({ mention }) => mention)
}

/** A prompt as a slash command: `/mcp__server__prompt`. */
export const promptCommand = ({ server, definition }: Listed<Prompt>): string =>
  `/${qualifiedName(server, definition.value.name)}`

/** Reads `/mcp__server__prompt one "two words"`, giving the words to the prompt's arguments in their order. */
export function parsePromptCommand(
  line: string,
  prompts: Listed<Prompt>[],
): { server: string; name: string; arguments: Record<string, string> } | undefined {
  const words = [...line.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'(?!\S)|\S+/gs)]
  const [command, ...values] = words.map(
    ([bare, double, single]) => double?.replace(/\\(["\\])/g, '$1') ?? single ?? bare,
  )
  const prompt = prompts.find((candidate) => promptCommand(candidate) === command)
  if (!prompt) return undefined
  const { name, arguments: declared = [] } = adaptPrompt(prompt.definition).value
  if (values.length > declared.length) {
    throw new McpmoorError('invalid-arguments', `${command} takes ${declared.length} arguments, not ${values.length}`, {
      hint: 'put quotes around an argument that holds spaces',
    })
  }
  const given = declared.slice(0, values.length).map((argument, index) => [argument.name, values[index] ?? ''] as const)
  return { server: prompt.server, name, arguments: Object.fromEntries(given) }
}
