import { didYouMean, McpmoorError, shellWord } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { parametersOf } from '@mcpmoor/tool-schema/arguments'
import { type Assignment, readArgumentObject, readAssignments } from '../arguments/assignments.ts'
import { toolArguments } from '../arguments/tool-arguments.ts'
import { mediaSaverFor, printToolResult } from '../display/print-result.ts'
import { hintOf } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { textReader } from '../framework/read-input.ts'
import { requestOptions } from '../servers/command-host.ts'
import { useServer } from '../servers/use-server.ts'

export async function run(cli: Invocation): Promise<number> {
  const [target = '', name = '', ...words] = cli.args
  const label = `Calling ${name}`
  const read = textReader(cli)
  const source = cli.value('args')
  const base = source === undefined ? undefined : await readArgumentObject(source, read)
  const assignments = await readAssignments(words, read)

  const { host, server, plan } = await useServer(cli, target)
  const options = requestOptions(cli, label, plan, server)
  const tools = await cli.out.progress.during(`Connecting to ${server}`, host.tools(server, { signal: cli.signal }))
  const tool = tools.find(({ definition }) => definition.value.name === name)?.definition.value
  // The host refuses a tool that it does not list, and knows why: denied, hidden or mistyped.
  const json = checkedArguments(cli, server, tool ?? { name }, assignments, base)
  const save = mediaSaverFor(cli, name)
  const result = await cli.out.progress.during(label, host.call(server, name, json, options))
  return printToolResult(cli, result, save)
}

function checkedArguments(
  cli: Invocation,
  server: string,
  tool: Pick<Tool, 'name'> & Partial<Tool>,
  assignments: Assignment[],
  base?: RawJson,
) {
  try {
    const { json, undeclared } = toolArguments(tool.inputSchema, assignments, base)
    for (const key of undeclared) {
      const hint = didYouMean(
        key,
        parametersOf(tool.inputSchema).map(({ name }) => name),
      )
      cli.out.warn(`${tool.name} lists no argument "${key}", and may ignore it${hint ? `; ${hint}` : ''}`)
    }
    return json
  } catch (error) {
    if (!(error instanceof McpmoorError)) throw error
    const hint = hintOf(error) ?? `see "mcpmoor tools ${shellWord(server)} ${shellWord(tool.name)}"`
    throw new McpmoorError(error.code, `${tool.name}: ${error.message}`, { hint, server })
  }
}
