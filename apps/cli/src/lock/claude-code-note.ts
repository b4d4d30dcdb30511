import { describeRemedy } from '../display/remedy.ts'
import type { Invocation } from '../framework/context.ts'

/** Warns that Claude Code, which reads the same entries, knows nothing of their locks. */
export function unlockedInClaudeCode(cli: Invocation, names: string[]): Promise<void> {
  const install = describeRemedy({ action: 'install', client: 'claude-code' })
  if (names.length > 0) cli.out.warn(`Claude Code keeps to a lock only through mcpmoor; ${install}`)
  return Promise.resolve()
}
