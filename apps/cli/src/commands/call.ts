import { didYouMean, McpmoorError, shellWord } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { parametersOf } from '@mcpmoor/tool-schema/arguments'
import { type Assignment, readArgumentObject, readAssignments } from '../arguments/assignments.ts'
import { toolArguments } from '../arguments/tool-arguments.ts'
import { mediaSaverFor, printToolResult, resultPart } from '../display/print-result.ts'
import { hintOf } from '../display/remedy.ts'
import { faultLines, faultsOf } from '../display/result-faults.ts'
import type { Invocation } from '../framework/context.ts'
import { EXIT } from '../framework/failure.ts'
import { textReader } from '../framework/read-input.ts'
import { requestOptions } from '../servers/command-host.ts'
import { findTool, type FoundTool, toolWords } from '../servers/find-tool.ts'
import { targetWords } from '../servers/use-server.ts'

export async function run(cli: Invocation): Promise<number> {
  const { naming, rest, plan } = await toolWords(cli)
  if (cli.flag('help')) {
    const { describeTool } = await import('./tools.ts')
    describeTool(cli, await findTool(cli, naming, plan))
    return EXIT.done
  }
  // `call files.read path=a` and `call files path=a` lack a word, and are told which.
  if (/^[\w.-]+[:@]?=/.test(naming[1] ?? '')) rest.unshift(naming.pop() ?? '')
  const part = resultPart(cli)
  const read = textReader(cli)
  const source = cli.value('args')
  const base = source === undefined ? undefined : await readArgumentObject(source, read)
  const assignments = await readAssignments(rest, read)

  async function call(cli: Invocation, found: FoundTool): Promise<number> {
    const { host, server, name } = found
    const label = `Calling ${name}`
    const options = requestOptions(cli, label, host, server)
    const tool = found.tools.find(({ definition }) => definition.value.name === name)?.definition
    const json = checkedArguments(cli, found, tool, assignments, base)
    const save = mediaSaverFor(cli, name)
    // The host refuses a tool that it does not list, and knows why: denied, hidden or mistyped.
    const calling = host.call(server, name, json, options).catch((error: unknown) => {
      if (!(error instanceof McpmoorError) || error.remedy?.action !== 'list-tools') throw error
      throw new McpmoorError(error.code, error.message, { hint: `run: ${toolsCommand(cli, found)}`, server })
    })
    const result = await cli.out.progress.during(label, calling)
    const faults = cli.flag('no-validate') ? [] : await faultsOf(result, tool?.value, host.status(server))
    try {
      const code = printToolResult(cli, result, save, part)
      return faults.some(({ severity }) => severity === 'error') ? EXIT.failed : code
    } finally {
      cli.out.note(...faultLines(faults, host, server))
    }
  }

  if (!cli.flag('watch')) return call(cli, await findTool(cli, naming, plan))
  const { runOnChanges } = await import('../watch/run-on-changes.ts')
  const { serversFor } = await import('../servers/gateway-names.ts')
  const [first = ''] = naming
  const target = (plan && naming.length === 1 && serversFor(plan, first)[0]?.server) || first
  return runOnChanges(cli, target, async (cli) => call(cli, await findTool(cli, naming)))
}

const toolsCommand = (cli: Invocation, { target }: FoundTool, ...more: string[]) =>
  ['mcpmoor', 'tools', ...targetWords(cli, target), ...more].map(shellWord).join(' ')

function checkedArguments(
  cli: Invocation,
  found: FoundTool,
  tool: RawJson<Tool> | undefined,
  assignments: Assignment[],
  base?: RawJson,
): RawJson {
  const { server, name } = found
  const schema = tool?.get('inputSchema')
  try {
    const { json, undeclared } = toolArguments(schema, assignments, { base, unchecked: cli.flag('no-validate') })
    for (const key of undeclared) {
      const declared = parametersOf(schema?.value).map(({ name }) => name)
      const hint = didYouMean(key, declared)
      cli.out.warn(`${name} lists no argument "${key}", and may ignore it${hint ? `; ${hint}` : ''}`)
    }
    return json
  } catch (error) {
    if (!(error instanceof McpmoorError)) throw error
    const hint = hintOf(error) ?? `see "${toolsCommand(cli, found, name)}"`
    throw new McpmoorError(error.code, `${name}: ${error.message}`, { hint, server })
  }
}
