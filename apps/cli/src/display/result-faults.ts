import { type Diagnostic, oneLine } from '@mcpmoor/diagnostics'
import type { Host, ServerStatus } from '@mcpmoor/host'
import { resultFaults } from '@mcpmoor/output-limits/faults'
import type { CallToolResult, Tool } from '@mcpmoor/protocol'
import { fault, MODERN_REVISION } from '@mcpmoor/protocol/internal'
import { isObject, isTrue, type RawJson } from '@mcpmoor/raw-json'
import { checkOutput } from '@mcpmoor/tool-schema/arguments'
import type { Invocation } from '../framework/context.ts'
import { labelled, type Text } from '../framework/text.ts'
import { serverMask } from '../servers/server-words.ts'
import { faultLine } from './diagnostics.ts'

const MAX_FAULTS_SHOWN = 10

/** How a result breaks the protocol, or its tool's `outputSchema`. A failure need not meet that. */
export async function faultsOf(
  result: RawJson<CallToolResult>,
  tool: Tool | undefined,
  { state }: ServerStatus,
): Promise<Diagnostic[]> {
  const schema = isTrue(result.value.isError) ? undefined : tool?.outputSchema
  const structured = result.get('structuredContent')
  const mismatch = isObject(schema) ? checkOutput(structured, schema) : undefined
  const faults = [...(await resultFaults(result)), ...(mismatch ? [mismatch] : [])]
  const revision = 'details' in state ? state.details?.revision : undefined
  if (structured && structured.value !== null && !isObject(structured.value) && revision !== MODERN_REVISION) {
    const message = 'up to revision 2025-11-25, an SDK client takes only an object here'
    faults.push(fault('warning', 'malformed-result', message, 'wrap it in one', 'structuredContent'))
  }
  return faults
}

/** For a resource or a prompt. What could be made of it is printed, so its faults are only warnings. */
export async function warnOfFaults(
  cli: Invocation,
  result: RawJson,
  kind: 'resource' | 'prompt',
  host: Host,
  server: string,
) {
  const warnings = (await resultFaults(result, kind)).map((fault): Diagnostic => ({ ...fault, severity: 'warning' }))
  cli.out.note(...faultLines(warnings, host, server))
}

export function faultLines(faults: Diagnostic[], host: Host, server: string): Text[] {
  const errorsFirst = faults.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
  return errorsFirst.slice(0, MAX_FAULTS_SHOWN).map((fault) => {
    const broken = fault.code === 'output-schema' ? 'its outputSchema' : 'the protocol'
    const words = oneLine(serverMask(host, server)(faultLine(fault)))
    return labelled(fault.severity, `the result breaks ${broken}: ${words}`)
  })
}
