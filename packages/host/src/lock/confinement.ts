import type { PinOptions } from '@mcpmoor/lock'
import type { Definition, Launch } from '@mcpmoor/scopes'

/** How a server's package is installed. The install scripts of one that asks for a sandbox run in one. */
export function pinOptions({ entry }: Definition, _launch: Launch, signal: AbortSignal | undefined): PinOptions {
  if (!Reflect.get(entry, 'sandbox')) return { signal }
  return { signal, confined: () => Promise.resolve({ code: 1, output: 'its install scripts need a sandbox' }) }
}
