import { createSandbox, failureReport } from '@mcpmoor/script'
import { durationOf } from '../arguments/duration.ts'
import { describeRemedy } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { EXIT, EXIT_CODES } from '../framework/failure.ts'
import { readText } from '../framework/read-input.ts'
import { labelled } from '../framework/text.ts'
import { commandPlan } from '../servers/plan-options.ts'
import { scriptTools } from '../servers/script-tools.ts'

export async function run(cli: Invocation): Promise<number> {
  const { out, signal } = cli
  const timeoutMs = durationOf(cli, 'timeout')
  const code = await readText(cli, cli.args[0] ?? '')
  const tools = scriptTools(cli, await commandPlan(cli), timeoutMs)
  const sandbox = createSandbox()
  cli.onExit(() => sandbox.close())

  const onLog = cli.flag('json') ? undefined : (text: string) => out.note(text)
  const running = sandbox.run(code, tools, { signal, onLog, describeRemedy })
  const { value, error, logs, calls } = await out.progress.during('Running the script', running)
  if (error) {
    const [cause = '', ...details] = failureReport(code, error, calls)
    out.note(labelled('error', cause), ...details)
    const { message, line, code: reason = 'script-error' } = error
    out.result({ error: { code: reason, message, line }, logs, calls }, [])
    return error.code ? EXIT_CODES[error.code] : EXIT.failed
  }
  if (cli.flag('json')) out.json({ value, logs, calls })
  else if (typeof value?.value === 'string') out.data(value.value)
  else if (value) out.json(value)
  return EXIT.done
}
