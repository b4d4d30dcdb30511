import type { NetworkOptions } from '@mcpmoor/registry'
import { parseDuration } from '../arguments/duration.ts'
import type { Invocation } from '../framework/context.ts'

export function networkOptions(cli: Invocation): NetworkOptions {
  const timeout = cli.value('timeout')
  const timeoutMs = timeout === undefined ? undefined : parseDuration(timeout, '--timeout')
  return { env: cli.env, signal: cli.signal, timeoutMs }
}
