import type { DescribeRemedy } from '@mcpmoor/diagnostics'
import { withAbortSignal } from '@mcpmoor/protocol/internal'
import { RawJson } from '@mcpmoor/raw-json'
import { createSandbox, failureReport } from '@mcpmoor/script'
import type { RequestOptions } from '../api.ts'
import type { Result } from './results.ts'
import { ConversationScriptTools, type ScriptContext } from './script-tools.ts'

/** Answers `run_script`: what the script returned or why it failed, and then what it logged. */
export async function runScript(code: string, context: ScriptContext, request: RequestOptions): Promise<Result> {
  const sandbox = (context.registry.scripts.sandbox ??= createSandbox())
  const tools = new ConversationScriptTools(context, request)
  const describe = context.registry.host.options.describeRemedy
  const describeRemedy: DescribeRemedy | undefined = describe && ((remedy) => `ask the user to ${describe(remedy)}`)
  const { value, error, logs, calls } = await withAbortSignal(request.signal, (signal) =>
    sandbox.run(code, tools, { signal, describeRemedy }),
  )
  const texts = [
    error ? failureReport(code, error, calls).join('\n') : valueText(value),
    ...(logs.length > 0 ? [`Logged:\n${logs.join('\n')}`] : []),
  ]
  const content = texts.map((text) => ({ type: 'text', text: text.toWellFormed() }))
  return RawJson.from({ content, isError: error && true })
}

function valueText(json: RawJson | undefined): string {
  if (!json) return 'The script ended without returning a value.'
  return typeof json.value === 'string' && json.value.trim() ? json.value : json.text
}
