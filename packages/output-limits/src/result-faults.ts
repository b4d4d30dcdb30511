import type { Diagnostic } from '@mcpmoor/diagnostics'
import { isObject, isTrue, type RawJson, wellFormed } from '@mcpmoor/raw-json'
import { isPlainResult } from './plain-result.ts'

export { strayFields } from './plain-result.ts'

/** What has to be mended in a result. For a tool's plain text, the code that mends is not even loaded. */
export async function resultFaults(
  result: RawJson,
  kind: 'tool' | 'resource' | 'prompt' = 'tool',
): Promise<Diagnostic[]> {
  const faults = kind === 'tool' ? misspeltFields(result.value) : []
  if (kind === 'tool' && isPlainResult(result.value) && wellFormed(result) === result) return faults
  const report = (fault: Diagnostic) => void faults.push(fault)
  const { mendPrompt, mendResource, mendToolResult } = await import('./mend-result.ts')
  if (kind === 'resource') mendResource(result, '', report)
  else (kind === 'tool' ? mendToolResult : mendPrompt)(result, report)
  return faults
}

/** Such as Python's `is_error`. It is an error if a failure then passes for a success. */
function misspeltFields(result: unknown): Diagnostic[] {
  return Object.entries(isObject(result) ? result : {}).flatMap(([field, value]) => {
    const folded = field.replace(/[_-]/g, '').toLowerCase()
    const meant = ['isError', 'structuredContent'].find((name) => name.toLowerCase() === folded)
    if (!meant || meant in (result as object) || !value) return []
    const severity = meant === 'isError' && isTrue(value) ? 'error' : 'warning'
    return { severity, code: 'malformed-result', field, message: 'clients ignore it', hint: `rename it to "${meant}"` }
  })
}
