import { type Advice, type DescribeRemedy, McpmoorError, messageOf, withAdvice } from '@mcpmoor/diagnostics'
import type { CallToolResult } from '@mcpmoor/protocol'
import { RawJson, wellFormed } from '@mcpmoor/raw-json'

export type Result = RawJson<CallToolResult>

export const textResult = (text: string): Result =>
  RawJson.from({ content: [{ type: 'text', text: text.toWellFormed() }] })

/** Clients show a model either the text or the structured content, so both hold all of it. */
export function jsonResult(value: object): Result {
  const json = wellFormed(RawJson.from(value))
  return textResult(json.text).with({ structuredContent: json })
}

/** A model cannot carry out a remedy itself. */
export const toldToModel = (message: string, advice: Advice, describe: DescribeRemedy | undefined): string =>
  withAdvice(message, advice, describe && ((remedy) => `ask the user to ${describe(remedy)}`))

/** A failure as a tool's result, which a model can read and act on. */
export function failureResult(error: unknown, describe?: DescribeRemedy): Result {
  const text = toldToModel(messageOf(error), error instanceof McpmoorError ? error : {}, describe)
  return textResult(text).with({ isError: true })
}
