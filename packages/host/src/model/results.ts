import { type Advice, type DescribeRemedy, McpmoorError, messageOf, withAdvice } from '@mcpmoor/diagnostics'
import type { CallToolResult } from '@mcpmoor/protocol'
import { isObject, RawJson, wellFormed } from '@mcpmoor/raw-json'

export type Result = RawJson<CallToolResult>

export const textResult = (text: string): Result =>
  RawJson.from({ content: [{ type: 'text', text: text.toWellFormed() }] })

/** Clients show a model either the text or the structured content, so both hold all of it. */
export function jsonResult(value: object): Result {
  const json = wellFormed(RawJson.from(value))
  return textResult(json.text).with({ structuredContent: json })
}

/** Whether a server has answered with a task. That is for the client, and no model reads it. */
export const isTaskHandle = ({ value }: RawJson<object>): boolean =>
  'task' in value || ('resultType' in value && value.resultType === 'task')

/** Adds words of ours after a result, and into its structured content for an agent that shows a model only that. */
export function withNote(result: Result, text: string, agent: { prefersStructured?: boolean }): Result {
  const content = [...(result.get('content')?.items() ?? []), { type: 'text', text }]
  const structured = result.get('structuredContent')
  if (!agent.prefersStructured || !structured || structured.value === null) return result.with({ content })
  const members = isObject(structured.value) ? structured : RawJson.from({ result: structured })
  const notes = [...(members.get('mcpmoorNotes')?.items() ?? []), text]
  return result.with({ content, structuredContent: members.with({ mcpmoorNotes: notes }) })
}

/** A model cannot carry out a remedy itself. */
export const toldToModel = (message: string, advice: Advice, describe: DescribeRemedy | undefined): string =>
  withAdvice(message, advice, describe && ((remedy) => `ask the user to ${describe(remedy)}`))

/** A failure as a tool's result, which a model can read and act on. */
export function failureResult(error: unknown, describe?: DescribeRemedy): Result {
  const text = toldToModel(messageOf(error), error instanceof McpmoorError ? error : {}, describe)
  return textResult(text).with({ isError: true })
}
