import type { NetworkOptions } from '@mcpmoor/registry'
import { durationOf } from '../arguments/duration.ts'
import type { Invocation } from '../framework/context.ts'

export function networkOptions(cli: Invocation): NetworkOptions {
  return { env: cli.env, signal: cli.signal, timeoutMs: durationOf(cli, 'timeout') }
}
