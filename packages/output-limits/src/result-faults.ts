import type { Diagnostic } from '@mcpmoor/diagnostics'
import { type RawJson, wellFormed } from '@mcpmoor/raw-json'
import { isPlainResult } from './plain-result.ts'

/** What has to be mended in a result. For a tool's plain text, the code that mends is not even loaded. */
export async function resultFaults(
  result: RawJson,
  kind: 'tool' | 'resource' | 'prompt' = 'tool',
): Promise<Diagnostic[]> {
  if (kind === 'tool' && isPlainResult(result.value) && wellFormed(result) === result) return []
  const faults: Diagnostic[] = []
  const report = (fault: Diagnostic) => void faults.push(fault)
  const { mendPrompt, mendResource, mendToolResult } = await import('./mend-result.ts')
  if (kind === 'resource') mendResource(result, '', report)
  else (kind === 'tool' ? mendToolResult : mendPrompt)(result, report)
  return faults
}
