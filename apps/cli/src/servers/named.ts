import { didYouMean, McpmoorError, shellWord } from '@mcpmoor/diagnostics'
import type { Listed } from '@mcpmoor/host'

/** The tool or prompt of exactly this name. A near match is suggested, and never taken. */
export function named<T extends { name: string }>(
  kind: 'tool' | 'prompt',
  items: Listed<T>[],
  server: string,
  name: string,
  target = [server],
): Listed<T> {
  const found = items.find(({ definition }) => definition.value.name === name)
  if (found) return found
  const names = items.map(({ definition }) => definition.value.name)
  const hint = didYouMean(name, names) ?? `see "mcpmoor ${kind}s ${target.map(shellWord).join(' ')}"`
  throw new McpmoorError(`unknown-${kind}`, `"${server}" has no ${kind} "${name}"`, { hint, server })
}
