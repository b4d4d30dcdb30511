import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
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

export function failureText(error: unknown): string {
  const hint = error instanceof McpmoorError && error.hint?.replace(/^run: /, 'ask the user to run: ')
  return messageOf(error) + (hint ? `; ${hint}` : '')
}

/** A failure as a tool's result, which a model can read and act on. */
export const failureResult = (error: unknown): Result => textResult(failureText(error)).with({ isError: true })
