import { type Diagnostic, messageOf } from '@mcpmoor/diagnostics'
import { errorText, type Message, RPC, RpcError } from '@mcpmoor/protocol'
import { RawJson } from '@mcpmoor/raw-json'
import { stringEnd } from '@mcpmoor/raw-json/scan'
import { deliver, isMessage, parse } from './deliver.ts'
import { FAULTS } from './faults.ts'

const [QUOTE, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = [0x22, 0x5c, 0x7b, 0x7d]

export type Report = (fault: Diagnostic) => void

/** How far into a JSON object a text has come. */
export interface Nesting {
  depth: number
  inString: boolean
}

/** Where the next JSON object may begin, or -1. A brace in prose is passed over. */
export function objectStart(text: string, from = 0): number {
  const start = /\{\s*(?:["']|$)/g
  start.lastIndex = from
  return start.exec(text)?.index ?? -1
}

/** The index just past the object's last brace, or -1 if it goes on. `nesting` carries over to the next text. */
export function objectEnd(text: string, from: number, nesting: Nesting = { depth: 0, inString: false }): number {
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code === QUOTE) nesting.inString = !nesting.inString
    else if (nesting.inString) at += code === BACKSLASH ? 1 : 0
    else if (code === OPEN_BRACE) nesting.depth++
    else if (code === CLOSE_BRACE && --nesting.depth === 0) return at + 1
  }
  return -1
}

/** Whether a text holds an object and stops inside none, so that it can be read without waiting for more. */
export function isComplete(text: string, nesting?: Nesting): boolean {
  if (!nesting && /^\s*\[\s*\{/.test(text)) return /\]\s*$/.test(text.slice(-64)) && parse(text.trim()) !== undefined
  let end = nesting ? objectEnd(text, 0, { ...nesting }) : 0
  for (let start; end >= 0 && (start = objectStart(text, end)) >= 0;) end = objectEnd(text, start)
  return end > 0
}

/** Writes as JSON does what other encoders leave bare: numbers that are not finite, and control characters. */
function asJson(text: string): string {
  let json = ''
  for (let at = 0; at < text.length;) {
    const quote = text.indexOf('"', at)
    json += text.slice(at, quote < 0 ? undefined : quote).replace(/[-+]?\b(?:NaN|Inf(?:inity)?)\b/gi, 'null')
    if (quote < 0) break
    at = stringEnd(text, quote)
    json += text.slice(quote, at).replace(/[^ -\uffff]/g, (control) => JSON.stringify(control).slice(1, -1))
  }
  return json
}

/** The message in the text of one object, if its meaning is plain. */
export function repaired(text: string, report?: Report): RawJson<Message> | undefined {
  const valid = parse(text)
  const json = valid ?? parse(asJson(text))
  if (!json || !isMessage(json.value)) return undefined
  if (!valid) report?.(FAULTS.invalidJson)
  return json
}

const ID = `"id"\\s*:\\s*"?(\\d{1,15})"?`
const VERSION = `"jsonrpc"\\s*:\\s*"2\\.0"`
/** An id further inside may be that of some record in the result. */
const OWN_ID = [
  new RegExp(`^\\{\\s*(?:${VERSION}\\s*,\\s*)?${ID}\\s*,`),
  new RegExp(`${ID}\\s*(?:,\\s*${VERSION}\\s*)?\\}\\s*$`),
]
const ANSWER = new RegExp(`^\\{\\s*(?:(?:${VERSION}|"id"\\s*:\\s*[^,]+)\\s*,\\s*){0,2}"(?:result|error)"`)

/** An error answer in the place of one that cannot be read, so that its request does not wait for another. */
export function unreadableAnswer(text: string): RawJson<Message> | undefined {
  const [head = '', tail = ''] = [text.slice(0, 200), text.slice(-200)].map((part) => part.replaceAll("'", '"'))
  if (!ANSWER.test(head) || !(head + tail).includes('"jsonrpc"')) return undefined
  const id = (OWN_ID[0]?.exec(head) ?? (objectEnd(text, 0) > 0 ? OWN_ID[1]?.exec(tail) : undefined))?.[1]
  let where = ''
  try {
    JSON.parse(text)
  } catch (error) {
    // The rest of the parser's message may quote a secret.
    where = / at position \d+/.exec(messageOf(error))?.[0] ?? ''
  }
  const error = new RpcError(RPC.parseError, `the server's answer is cut off or is not valid JSON${where}`)
  return RawJson.parse(errorText(id ? String(Number(id)) : 'null', error))
}

/** Like `deliver`, for a whole body, event or frame from a server: it may hold several messages, junk, or bad JSON. */
export function deliverRepaired(text: string, take: (message: RawJson<Message>) => void, report?: Report): void {
  deliver(text, take, (other) => {
    if (other.startsWith('<') || !other.includes('jsonrpc')) return
    for (let start, end = 0; end >= 0 && (start = objectStart(other, end)) >= 0;) {
      end = objectEnd(other, start)
      const object = other.slice(start, end < 0 ? undefined : end)
      const message = repaired(object, report) ?? unreadableAnswer(object)
      if (message && object !== other) report?.(FAULTS.strayData)
      if (message) take(message)
    }
  })
}
