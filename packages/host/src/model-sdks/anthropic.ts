import { ToolError } from '@anthropic-ai/sdk/lib/tools/ToolError'
import type { ModelContent } from '@mcpmoor/output-limits'
import type { Tool } from '@mcpmoor/protocol'
import type { Host } from '../api.ts'
import {
  failureMessage,
  openToolkit,
  type RunOptions,
  type Toolkit,
  type ToolkitOptions,
  type ToolOutput,
} from './toolkit.ts'

export type { RunOptions, Toolkit, ToolkitOptions }

// The SDK has separate types for its stable and its beta API. These are the part that both take.

type Block =
  | { type: 'text'; text: string }
  | {
      type: 'image'
      source: { type: 'base64'; media_type: Extract<ModelContent, { type: 'image' }>['mimeType']; data: string }
    }

/** `run` and `parse` are for the SDK's tool runner. Being functions, they are never sent. */
export interface AnthropicTool {
  name: string
  description?: string
  input_schema: Tool['inputSchema']
  run(this: void, input: unknown, context?: RunOptions): Promise<Block[]>
  parse(this: void, input: unknown): unknown
}

export interface AnthropicToolResult {
  type: 'tool_result'
  tool_use_id: string
  content: Block[]
  is_error: boolean
}

export interface AnthropicToolkit extends Toolkit<AnthropicTool[]> {
  /** Runs each `tool_use` block of a message's content, and gives the content of the user message that answers it. */
  runTools(this: void, content: readonly { type: string }[], options?: RunOptions): Promise<AnthropicToolResult[]>
}

const isToolUse = (block: { type: string }): block is { type: 'tool_use'; id: string; name: string; input: unknown } =>
  block.type === 'tool_use'

const blockOf = (part: ModelContent): Block =>
  part.type === 'text'
    ? part
    : { type: 'image', source: { type: 'base64', media_type: part.mimeType, data: part.data } }

const blocksOf = ({ content, isError }: ToolOutput): Block[] =>
  isError ? [{ type: 'text', text: failureMessage(content) }] : content.map(blockOf)

/**
 * The host's tools for `messages.create` and `beta.messages.toolRunner` of the Anthropic SDK.
 *
 * @example const { tools, runTools } = await anthropicTools(host)
 */
export async function anthropicTools(host: Host, options: ToolkitOptions = {}): Promise<AnthropicToolkit> {
  const { tools, instructions, call } = await openToolkit(host, 'claude', options)
  return {
    instructions,
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
      parse: (input) => input,
      async run(input, context) {
        const output = await call(name, input, context?.signal)
        if (output.isError) throw new ToolError(blocksOf(output))
        return blocksOf(output)
      },
    })),
    runTools: (blocks, { signal } = {}) =>
      Promise.all(
        blocks.filter(isToolUse).map(async ({ id, name, input }) => {
          const output = await call(name, input, signal)
          return { type: 'tool_result', tool_use_id: id, content: blocksOf(output), is_error: output.isError } as const
        }),
      ),
  }
}
