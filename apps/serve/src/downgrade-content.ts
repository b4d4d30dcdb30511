import { isObject, RawJson } from '@mcpmoor/raw-json'

// Servers are spoken to in the newest revision, and an older client refuses a whole result for one block that it
// does not know.

const FIRST_WITH_AUDIO = '2025-03-26'
/** It also brought `structuredContent`. */
export const FIRST_WITH_LINKS = '2025-06-18'

const asText = ({ text }: RawJson) => RawJson.from({ type: 'text', text })

function downgradeBlock(block: RawJson, revision: string): RawJson {
  const { type, data: blob, mimeType } = isObject(block.value) ? block.value : ({} as Record<string, unknown>)
  if (type === 'resource_link') return asText(block)
  if (type !== 'audio' || revision >= FIRST_WITH_AUDIO) return block
  return RawJson.from({ type: 'resource', resource: { uri: 'mcpmoor:audio', mimeType, blob } })
}

/** The result of a tool or prompt, for a client of a revision before `FIRST_WITH_LINKS`. */
export function downgradeResult(method: string, result: RawJson, revision: string): RawJson {
  if (method === 'prompts/get') {
    const messages = result
      .get('messages')
      ?.items()
      .map((message) => {
        const content = message.get('content')
        return content ? message.with({ content: downgradeBlock(content, revision) }) : message
      })
    return result.with({ messages })
  }
  if (method !== 'tools/call') return result
  const blocks = result.get('content')?.items() ?? []
  const structured = result.get('structuredContent')
  if (blocks.length === 0) return structured ? result.with({ content: [asText(structured)] }) : result
  const content = blocks.map((block) => downgradeBlock(block, revision))
  return content.some((block, index) => block !== blocks[index]) ? result.with({ content }) : result
}
