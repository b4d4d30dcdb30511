import { McpmoorError } from '@mcpmoor/diagnostics'
import type { CallToolResult } from '@mcpmoor/protocol'
import { isObject, isTrue, type RawJson } from '@mcpmoor/raw-json'

/**
 * The text of a tool's result: its text blocks and embedded text resources, with a line break between them. A result
 * that has none gives its structured content as JSON, or else an empty string.
 *
 * @example toolResultText(await host.call('files', 'read_text_file', { path: 'README.md' }))
 */
export function toolResultText(result: RawJson<{ content?: unknown }>): string {
  // The host passes a result on as its server wrote it, so nothing about its shape is certain.
  const texts = [result.value.content].flat().flatMap((block) => {
    const holder = isObject(block) && block.type === 'resource' ? block.resource : block
    const text = isObject(holder) ? holder.text : holder
    return typeof text === 'string' ? text : []
  })
  if (texts.length > 0) return texts.join('\n')
  const structured = result.get('structuredContent')
  return structured && structured.value !== null ? structured.text : ''
}

/**
 * The data of a tool's result: its structured content, or else its text parsed as JSON. It throws `server-error` for a
 * result that reports a failure or holds no JSON.
 *
 * @example toolResultJson(await host.call('memory', 'read_graph'))
 */
export function toolResultJson<Structured>(result: RawJson<CallToolResult<Structured>>): Structured {
  const { isError, structuredContent } = result.value
  if (isTrue(isError)) throw new McpmoorError('server-error', `the tool failed: ${toolResultText(result)}`)
  try {
    return (structuredContent ?? JSON.parse(toolResultText(result))) as Structured
  } catch (cause) {
    throw new McpmoorError('server-error', "the tool's result is not JSON", { cause })
  }
}
