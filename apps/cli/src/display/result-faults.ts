import { type Diagnostic, oneLine } from '@mcpmoor/diagnostics'
import type { Plan } from '@mcpmoor/loader'
import { resultFaults } from '@mcpmoor/output-limits/faults'
import type { CallToolResult, Tool } from '@mcpmoor/protocol'
import { isObject, isTrue, type RawJson } from '@mcpmoor/raw-json'
import { checkOutput } from '@mcpmoor/tool-schema/arguments'
import type { Invocation } from '../framework/context.ts'
import { styled, type Text } from '../framework/text.ts'
import { serverWords } from '../servers/server-words.ts'
import { faultLine } from './diagnostics.ts'

const MAX_FAULTS_SHOWN = 10

/** How a result breaks the protocol, or its tool's `outputSchema`. A failure need not meet that. */
export async function faultsOf(result: RawJson<CallToolResult>, tool: Tool | undefined): Promise<Diagnostic[]> {
  const schema = isTrue(result.value.isError) ? undefined : tool?.outputSchema
  const mismatch = isObject(schema) ? checkOutput(result.get('structuredContent'), schema) : undefined
  return [...(await resultFaults(result)), ...(mismatch ? [mismatch] : [])]
}

/** For a resource or a prompt. What could be made of it is printed, so its faults are only warnings. */
export async function warnOfFaults(
  cli: Invocation,
  result: RawJson,
  kind: 'resource' | 'prompt',
  plan: Plan,
  server: string,
) {
  const warnings = (await resultFaults(result, kind)).map((fault): Diagnostic => ({ ...fault, severity: 'warning' }))
  cli.out.note(...faultLines(warnings, plan, server))
}

export function faultLines(faults: Diagnostic[], plan: Plan, server: string): Text[] {
  const errorsFirst = faults.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'))
  return errorsFirst
    .slice(0, MAX_FAULTS_SHOWN)
    .map((fault) => [
      styled(fault.severity === 'error' ? 'red' : 'yellow', `${fault.severity}: `),
      `the result breaks ${fault.code === 'output-schema' ? 'its outputSchema' : 'the protocol'}: `,
      oneLine(serverWords(plan, server, faultLine(fault))),
    ])
}
