import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { type Host, type Listed, parsePromptCommand, promptCommand } from '@mcpmoor/host'
import type { GetPromptResult, Prompt } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { qualifiedName } from '@mcpmoor/tool-schema'
import { type Assignment, readAssignments } from '../arguments/assignments.ts'
import { promptArguments } from '../arguments/prompt-arguments.ts'
import type { SaveMedia } from '../display/media-files.ts'
import { mediaSaverFor, printResult } from '../display/print-result.ts'
import { warnOfFaults } from '../display/result-faults.ts'
import { blockText, joinParts } from '../display/result-text.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { textReader } from '../framework/read-input.ts'
import { named } from '../servers/named.ts'
import { requestOptions } from '../servers/command-host.ts'
import { commandPlan } from '../servers/plan-options.ts'
import { targetWords, useServer } from '../servers/use-server.ts'

interface Wanted {
  host: Host
  prompt: Listed<Prompt>
  assignments: Assignment[]
}

export async function run(cli: Invocation): Promise<void> {
  const label = 'Getting the prompt'
  const { host, prompt, assignments } = await (/^\/?mcp__/.test(cli.args[0] ?? '') ? bySlashCommand(cli) : byName(cli))
  const { server, definition } = prompt
  const options = requestOptions(cli, label, host, server)
  const args = promptArguments(definition.value, assignments)
  const save = mediaSaverFor(cli, definition.value.name)
  const result = await cli.out.progress.during(label, host.getPrompt(server, definition.value.name, args, options))
  await warnOfFaults(cli, result, 'prompt', host, server)
  printResult(cli, result, save, (save) => promptText(result, save))
}

const promptsOf = (cli: Invocation, host: Host, server: string) =>
  cli.out.progress.during(`Connecting to ${server}`, host.prompts(server, { signal: cli.signal }))

async function byName(cli: Invocation): Promise<Wanted> {
  const [target = '', name, ...words] = cli.args
  if (name === undefined) throw usage('PROMPT is missing', 'see "mcpmoor prompts"')
  const assignments = await readAssignments(words, textReader(cli))
  const { host, server } = await useServer(cli, target)
  const prompts = await promptsOf(cli, host, server)
  // The host refuses a locked server's prompt that it does not list, and knows whether that is held.
  const isLocked = host.plan.servers.some((it) => it.name === server && it.lock)
  if (isLocked && !prompts.some(({ definition }) => definition.value.name === name))
    await host.getPrompt(server, name, {}, { signal: cli.signal })
  return { host, prompt: named('prompt', prompts, server, name, targetWords(cli, target)), assignments }
}

/** The line may come as one word, or as the shell has split it. */
async function bySlashCommand(cli: Invocation): Promise<Wanted> {
  const [first = '', ...values] = cli.args
  const line = [first.replace(/^\/?/, '/'), ...values.map((value) => `"${value.replace(/["\\]/g, '\\$&')}"`)].join(' ')
  const plan = await commandPlan(cli)
  // A name may hold `__`, so more than one server can fit.
  const fitting = plan.servers.map(({ name }) => name).filter((name) => line.startsWith(`/${qualifiedName(name, '')}`))
  const targets = fitting.length > 0 ? fitting.sort((a, b) => b.length - a.length) : [line.split(/__|\s/)[1] ?? '']
  const commands: string[] = []
  for (const target of targets) {
    const { host, server } = await useServer(cli, target, plan)
    const prompts = await promptsOf(cli, host, server)
    commands.push(...prompts.map(promptCommand))
    const found = parsePromptCommand(line, prompts)
    if (!found) continue
    const assignments = Object.entries(found.arguments).map(([key, text]) => ({ key, text }))
    return { host, prompt: named('prompt', prompts, server, found.name), assignments }
  }
  const [typed = ''] = line.split(/\s/, 1)
  throw new McpmoorError('unknown-prompt', `there is no prompt ${typed}`, {
    hint: didYouMean(typed, commands) ?? 'see "mcpmoor prompts"',
  })
}

/** What one user says is plain text, ready to pipe. A conversation has each message under its role. */
export function promptText(result: RawJson<GetPromptResult>, save: SaveMedia): string {
  const messages = (result.get('messages')?.items() ?? []).map((message) => ({
    role: String(message.get('role')?.value),
    text: blockText(message.get('content') ?? message, save),
  }))
  const isConversation = messages.some(({ role }) => role !== 'user')
  return joinParts(messages.map(({ role, text }) => (isConversation ? `[${role}]\n${text}` : text)))
}
