import type { RawJson } from '@mcpmoor/raw-json'

const held = new Map<string, WeakRef<RawJson[]>>()
const collected = new FinalizationRegistry<string>((digest) => held.get(digest)?.deref() ?? held.delete(digest))

/**
 * The one copy in memory of a list with exactly this text. Each user lists a server's tools for themselves, and most get
 * the same ones. What is worked out from a definition is then shared too.
 */
export function oneCopyOf<List extends RawJson[]>(list: List): List {
  const hash = process.getBuiltinModule('node:crypto').createHash('sha256')
  for (const { text } of list) hash.update(`${text.length} `).update(text)
  const digest = hash.digest('base64')
  const known = held.get(digest)?.deref()
  if (known) return known as List
  held.set(digest, new WeakRef(list))
  collected.register(list, digest)
  return list
}
