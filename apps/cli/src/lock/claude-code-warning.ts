import { withHint } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'
import { commandPlan } from '../servers/plan-options.ts'

/** Claude Code reads the same entries and approvals, and knows nothing of their locks. */
export async function warnOfClaudeCode(cli: Invocation, names: string[]): Promise<void> {
  for (const note of (await commandPlan(cli)).diagnostics)
    if (note.code === 'claude-code-direct' && names.includes(note.server ?? ''))
      cli.out.warn(withHint(note.message, note))
}
