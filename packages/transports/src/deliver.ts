import type { Message } from '@mcpmoor/protocol'
import { isObject, RawJson } from '@mcpmoor/raw-json'

/** A JSON logger's lines are objects too, so being one is not enough. */
export function isMessage(value: unknown): boolean {
  if (!isObject(value)) return false
  return 'jsonrpc' in value || ('id' in value && ('result' in value || 'error' in value || 'method' in value))
}

export function parse(text: string): RawJson<Message> | undefined {
  // A failed parse is slow, and a server may flood its output with plain lines.
  if (text[0] !== '{' && text[0] !== '[') return undefined
  try {
    return RawJson.parse<Message>(text)
  } catch {
    return undefined
  }
}

/** Hands each JSON-RPC message in `text` (one, or a batch) to `message`, and anything else to `other`, beside `text`. */
export function deliver(
  text: string,
  message: (message: RawJson<Message>) => void,
  other?: (part: string, text: string) => void,
): void {
  const trimmed = text.trim()
  if (!trimmed) return
  const json = parse(trimmed)
  if (json && isMessage(json.value)) message(json)
  else if (json && Array.isArray(json.value) && json.value.some(isMessage)) {
    for (const item of json.items<Message>()) {
      if (isMessage(item.value)) message(item)
      else other?.(item.text, text)
    }
  } else other?.(trimmed, text)
}
