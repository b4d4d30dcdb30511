import type { Diagnostic } from '@mcpmoor/diagnostics'
import { type RawJson, wellFormed } from '@mcpmoor/raw-json'
import { isPlainResult } from './plain-result.ts'

/** What has to be mended in a tool's result. For one of plain text, the code that mends is not even loaded. */
export async function resultFaults(result: RawJson): Promise<Diagnostic[]> {
  if (isPlainResult(result.value) && wellFormed(result) === result) return []
  const faults: Diagnostic[] = []
  const { mendToolResult } = await import('./mend-result.ts')
  mendToolResult(result, (fault) => faults.push(fault))
  return faults
}
