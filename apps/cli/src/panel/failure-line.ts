import { McpmoorError, messageOf, redact } from '@mcpmoor/diagnostics'
import { hintOf } from '../display/remedy.ts'
import { styled, type Text } from '../framework/text.ts'

/** Anything that was thrown, as the panel shows it. */
export function failureLine(error: unknown): Text {
  if (!(error instanceof McpmoorError)) return styled('red', redact(messageOf(error)))
  const hint = hintOf(error)
  return [styled('red', error.message), hint ? ` (${hint})` : '']
}
