import { McpmoorError } from '@mcpmoor/diagnostics'
import type { ModelContent } from '@mcpmoor/output-limits'
import type {
  ChatCompletionContentPart,
  ChatCompletionFunctionTool,
  ChatCompletionMessageParam,
  ChatCompletionMessageToolCall,
} from 'openai/resources/chat/completions'
import type { FunctionTool, ResponseFunctionToolCall, ResponseInputItem } from 'openai/resources/responses/responses'
import type { Host } from '../api.ts'
import { joinedText, openToolkit, type RunOptions, type Toolkit, type ToolkitOptions } from './toolkit.ts'

export type { RunOptions, Toolkit, ToolkitOptions }

/** The API refuses a request with more. */
const MAX_TOOLS = 128

export interface OpenAiChatToolkit extends Toolkit<ChatCompletionFunctionTool[]> {
  /** Runs a message's `tool_calls`, and gives the messages to add after it. */
  runTools(
    this: void,
    toolCalls: readonly ChatCompletionMessageToolCall[] | null | undefined,
    options?: RunOptions,
  ): Promise<ChatCompletionMessageParam[]>
}

export interface OpenAiResponsesToolkit extends Toolkit<FunctionTool[]> {
  /** Runs each `function_call` of a response's `output`, and gives the items for the next `input`. */
  runTools(
    this: void,
    output: readonly { type: string }[],
    options?: RunOptions,
  ): Promise<ResponseInputItem.FunctionCallOutput[]>
}

const dataUrl = ({ mimeType, data }: { mimeType: string; data: string }) => `data:${mimeType};base64,${data}`

const isFunctionCall = (item: { type: string }): item is ResponseFunctionToolCall => item.type === 'function_call'

async function openFunctions(host: Host, options: ToolkitOptions) {
  const { tools, instructions, call } = await openToolkit(host, 'openai', options)
  if (tools.length > MAX_TOOLS) {
    throw new McpmoorError('limit-exceeded', `there are ${tools.length} tools, and OpenAI takes ${MAX_TOOLS}`, {
      hint: 'allow tool search, or give the host fewer tools',
    })
  }
  return {
    instructions,
    functions: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: inputSchema,
      strict: true,
    })),
    /** Neither API has a mark for a failure, so the text says it. */
    async call(this: void, ...request: Parameters<typeof call>): Promise<ModelContent[]> {
      const { content, isError } = await call(...request)
      return isError ? [{ type: 'text', text: 'The tool failed:' }, ...content] : content
    },
  }
}

/**
 * The host's tools for `chat.completions.create` of the OpenAI SDK.
 *
 * @example const { tools, runTools } = await openAiChatTools(host)
 */
export async function openAiChatTools(host: Host, options: ToolkitOptions = {}): Promise<OpenAiChatToolkit> {
  const { functions, instructions, call } = await openFunctions(host, options)
  return {
    instructions,
    tools: functions.map((definition) => ({ type: 'function', function: definition })),
    async runTools(toolCalls, { signal } = {}) {
      const answers = await Promise.all(
        (toolCalls ?? [])
          .filter((toolCall) => toolCall.type !== 'custom')
          .map(async ({ id, function: { name, arguments: args } }) => ({
            id,
            content: await call(name, args, signal),
          })),
      )
      // A tool message holds only text, and no other message may come between two of them.
      const messages: ChatCompletionMessageParam[] = []
      const images: ChatCompletionContentPart[] = []
      for (const { id, content } of answers) {
        const texts = content.map((part) => {
          if (part.type === 'text') return part.text
          images.push(
            { type: 'text', text: `An image from the result of tool call ${id}:` },
            { type: 'image_url', image_url: { url: dataUrl(part) } },
          )
          return '[An image, which follows in the next user message.]'
        })
        messages.push({ role: 'tool', tool_call_id: id, content: texts.join('\n') })
      }
      return images.length > 0 ? [...messages, { role: 'user', content: images }] : messages
    },
  }
}

function outputOf(content: ModelContent[]): ResponseInputItem.FunctionCallOutput['output'] {
  if (content.every(({ type }) => type === 'text')) return joinedText(content)
  return content.map((part) =>
    part.type === 'text' ? { type: 'input_text', text: part.text } : { type: 'input_image', image_url: dataUrl(part) },
  )
}

/**
 * The host's tools for `responses.create` of the OpenAI SDK.
 *
 * @example const { tools, runTools } = await openAiResponsesTools(host)
 */
export async function openAiResponsesTools(host: Host, options: ToolkitOptions = {}): Promise<OpenAiResponsesToolkit> {
  const { functions, instructions, call } = await openFunctions(host, options)
  return {
    instructions,
    tools: functions.map((definition) => ({ type: 'function', ...definition })),
    runTools: (items, { signal } = {}) =>
      Promise.all(
        items.filter(isFunctionCall).map(async ({ call_id, name, arguments: args }) => ({
          type: 'function_call_output' as const,
          call_id,
          output: outputOf(await call(name, args, signal)),
        })),
      ),
  }
}
