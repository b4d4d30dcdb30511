import { attempt } from '@mcpmoor/diagnostics'
import { OWN_SECRETS } from '@mcpmoor/env'
import { type ElicitParams, type ElicitResult, systemClock } from '@mcpmoor/protocol'
import { ignore } from '@mcpmoor/protocol/internal'
import { isObject, type RawJson, stringify } from '@mcpmoor/raw-json'
import { type Plan, variablesOf } from '@mcpmoor/scopes'
import { runShell } from '@mcpmoor/transports/internal'

// The input and output are those of Claude Code's `Elicitation` hook, so that one script serves both programs.

const TIMEOUT_MS = 600_000
const MAX_OUTPUT_BYTES = 1024 * 1024
const DECLINING_EXIT_CODE = 2

/** A matcher is a list of exact names, divided by `|`, unless it holds other signs: then it is a regular expression. */
function matches(matcher: string | undefined, server: string): boolean {
  if (matcher === undefined) return true
  if (/^[\w|-]+$/.test(matcher)) return matcher.split('|').includes(server)
  return attempt(() => new RegExp(matcher).test(server)) ?? false
}

function answerIn(output: string): ElicitResult | undefined {
  try {
    const { action, content } = (JSON.parse(output) as { hookSpecificOutput: ElicitResult }).hookSpecificOutput
    if (!['accept', 'decline', 'cancel'].includes(action)) return undefined
    return action === 'accept' && isObject(content) ? { action, content } : { action }
  } catch {
    return undefined
  }
}

/** The answer of the first hook that gives one. A hook that fails or says nothing leaves the question to a person. */
export async function askHooks(
  server: string,
  params: RawJson<ElicitParams>,
  plan: Plan,
  signal: AbortSignal,
): Promise<ElicitResult | undefined> {
  const { launch: cwd, top } = plan.folders
  const input = stringify({
    hook_event_name: 'Elicitation',
    cwd,
    mcp_server_name: server,
    message: params.value.message,
    mode: params.value.mode ?? 'form',
    url: params.value.url,
    elicitation_id: params.value.elicitationId,
    requested_schema: params.get('requestedSchema'),
  })
  const env = {
    ...variablesOf(plan),
    CLAUDE_PROJECT_DIR: top,
    ...Object.fromEntries(OWN_SECRETS.map((name) => [name, undefined])),
  }
  for (const { command, matcher, timeoutMs = TIMEOUT_MS } of plan.elicitationHooks) {
    if (!matches(matcher, server)) continue
    const job = { command, cwd, env, input, timeoutMs, maxBytes: MAX_OUTPUT_BYTES, clock: systemClock, signal }
    const outcome = await runShell(job).catch(ignore)
    if (outcome?.code === DECLINING_EXIT_CODE) return { action: 'decline' }
    const answer = outcome?.code === 0 && answerIn(outcome.stdout)
    if (answer) return answer
  }
  return undefined
}
