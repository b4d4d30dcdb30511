import { oneLine } from '@mcpmoor/diagnostics'
import { cachedTools } from '@mcpmoor/host'
import { nameTools } from '@mcpmoor/tool-schema'
import { annotation, choicesOf, itemsOf, parametersOf, typesOf } from '@mcpmoor/tool-schema/arguments'
import { type Invocation, withOwn } from '../framework/context.ts'
import { inputOf } from '../framework/parse.ts'
import { clipped } from '../framework/text.ts'
import { serversFor, toolNamed } from '../servers/gateway-names.ts'
import { commandPlan } from '../servers/plan-options.ts'

const MAX_SUMMARY_LENGTH = 70

export interface Candidate {
  word: string
  summary?: string
}

/** A name that starts with `-` would become an option, `~` or `=` a path, and a control character would act on the terminal. */
const isPlain = ({ word }: Candidate) => /^[^-~=]/.test(word) && !/[\p{Cc}\p{Cf}\u2028\u2029]/u.test(word)
const plain = (words: string[]) => words.map((word) => ({ word })).filter(isPlain)

/** What is known under the options of the line that is being typed. Nothing is started. */
export async function knownNames(cli: Invocation, given: Map<string, string[]>) {
  const expanded = (value: string) => value.replace(/^~(?=\/|$)/, () => cli.env.HOME ?? '~')
  const input = inputOf([], new Map([...given].map(([name, values]) => [name, values.map(expanded)])))
  const plan = await commandPlan(withOwn(cli, input))
  const servers = plan.servers.map(({ name }) => name)

  async function toolsOf(server: string) {
    const planned = plan.servers.find(({ name }) => name === server)
    return planned ? cachedTools(plan, planned) : []
  }

  async function toolOf([first = '', second]: string[]) {
    const server = second === undefined ? (serversFor(plan, first)[0]?.server ?? '') : first
    const tools = await toolsOf(server)
    const name = second ?? toolNamed(plan, server, tools, first)
    return tools.find((tool) => tool.name === name)
  }

  return {
    servers: () => plain(servers),
    tools: async (server: string) => plain((await toolsOf(server)).map(({ name }) => name)),
    /** Tools under the gateway's names. */
    async joinedTools(word: string) {
      const server = serversFor(plan, word)[0]?.server ?? ''
      const ids = (await toolsOf(server)).map(({ name }) => ({ server, tool: name }))
      return plain([...servers, ...nameTools(ids, { servers }).flatMap(({ short, qualified }) => [short, qualified])])
    },
    async toolArguments(naming: string[], earlier: string[], word: string) {
      return argumentsFor((await toolOf(naming))?.inputSchema, earlier, word).filter(isPlain)
    },
  }
}

/** `key=` for each argument that is not yet given, those inside an object after its dot, and the values after `=`. */
function argumentsFor(root: unknown, earlier: string[], word: string): Candidate[] {
  function under(prefix: string, object: unknown): Candidate[] {
    return parametersOf(object, root).flatMap(({ name, schema }) => {
      const key = prefix + name
      const types = typesOf(schema, root)
      const item = itemsOf(schema, root)
      if (word.startsWith(`${key}.`)) {
        const index = /^\d+/.exec(word.slice(key.length + 1))?.[0] ?? 0
        return item ? under(`${key}.${index}.`, item) : under(`${key}.`, schema)
      }
      if (word.startsWith(`${key}=`)) {
        const listed = [...choicesOf(schema, root), ...choicesOf(item, root)]
        const values = [...listed, ...(types.includes('boolean') ? [true, false] : [])]
        return values.map((value) => ({ word: `${key}=${typeof value === 'string' ? value : JSON.stringify(value)}` }))
      }
      if (!types.includes('array') && earlier.some((given) => given.replace(/[:@]?=.*/s, '') === key)) return []
      const about = annotation(schema, root, 'description')
      const summary = typeof about === 'string' ? clipped(oneLine(about), MAX_SUMMARY_LENGTH) : undefined
      return [{ word: `${key}${parametersOf(item ?? schema, root).length > 0 ? '.' : '='}`, summary }]
    })
  }
  return under('', root)
}
