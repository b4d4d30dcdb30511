import { McpmoorError, messageOf, redact } from '@mcpmoor/diagnostics'
import { styled, type Text } from '../framework/text.ts'

/** Anything that was thrown, as the panel shows it. */
export function failureText(error: unknown): Text {
  if (!(error instanceof McpmoorError)) return styled('red', redact(messageOf(error)))
  return [styled('red', error.message), error.hint ? ` (${error.hint})` : '']
}
