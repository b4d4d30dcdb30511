import { type RawJson, stringify } from '@mcpmoor/raw-json'
import { truncate } from '@mcpmoor/tool-schema'
import { countArgument } from './arguments.ts'

const PAGE_LINES = 50
const MAX_PAGE_LINES = 200
const MAX_PAGE_BYTES = 16_000
const SUMMARY_LENGTH = 100

/** A name, and the first sentence of what is said about it. */
export function summaryLine(name: string, about: unknown): string {
  const [sentence = ''] = typeof about === 'string' ? about.trim().split(/(?<=[.。])\s|[\r\n]/, 1) : []
  return sentence ? `${name}: ${truncate(sentence.trim(), SUMMARY_LENGTH)}` : name
}

/** The page of `items` that `offset` and `limit` in `args` ask for, a line each. The last says how `tool` gives the next. */
export function pageOfLines<T>(
  items: T[],
  lineOf: (item: T) => string,
  args: RawJson,
  { tool, server }: { tool: string; server: string | undefined },
): string {
  const start = countArgument(args, 'offset') ?? 0
  const limit = Math.min(countArgument(args, 'limit') || PAGE_LINES, MAX_PAGE_LINES)
  let bytes = 0
  const lines = items
    .slice(start, start + limit)
    .map(lineOf)
    .filter((line, at) => (bytes += Buffer.byteLength(line)) <= MAX_PAGE_BYTES || at === 0)
  const offset = start + lines.length
  if (lines.length === 0) return `There are only ${items.length}. Begin at offset 0.`
  if (offset < items.length) lines.push(`[${items.length - offset} more: ${tool} ${stringify({ server, offset })}]`)
  return lines.join('\n')
}
