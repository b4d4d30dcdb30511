import { McpmoorError } from '@mcpmoor/diagnostics'
import type { ModelContent } from '@mcpmoor/output-limits'
import type { SchemaProfile } from '@mcpmoor/tool-schema'
import { jsonSchema, type Tool } from 'ai'
import type { Host } from '../api.ts'
import { failureMessage, joinedText, openToolkit, type Toolkit, type ToolkitOptions } from './toolkit.ts'

export type { ModelContent, Toolkit, ToolkitOptions }

export interface AiSdkOptions extends ToolkitOptions {
  /** Whose rules the schemas and images must meet. `claude`, the default, changes as little as it can. */
  profile?: SchemaProfile
}

type AiSdkTool = Tool<unknown, ModelContent[]>

const toModelOutput: AiSdkTool['toModelOutput'] = ({ output }) => {
  // Providers that take no images in a result write a list of parts out as JSON.
  if (output.every(({ type }) => type === 'text')) return { type: 'text', value: joinedText(output) }
  return {
    type: 'content',
    value: output.map((part) =>
      part.type === 'text' ? part : { type: 'image-data', data: part.data, mediaType: part.mimeType },
    ),
  }
}

/**
 * The host's tools for `generateText`, `streamText` and agents of the Vercel AI SDK.
 *
 * @example const { tools } = await aiSdkTools(host)
 */
export async function aiSdkTools(host: Host, options: AiSdkOptions = {}): Promise<Toolkit<Record<string, AiSdkTool>>> {
  const { tools, instructions, call } = await openToolkit(host, options.profile ?? 'claude', options)
  const entries = tools.map(({ name, title, description, inputSchema }): [string, AiSdkTool] => [
    name,
    {
      type: 'dynamic',
      title,
      description,
      inputSchema: jsonSchema(inputSchema),
      async execute(input, { abortSignal }) {
        const { content, isError } = await call(name, input, abortSignal)
        // The SDK makes a `tool-error` part of this, and gives the model its message.
        if (isError) throw new McpmoorError('server-error', failureMessage(content))
        return content
      },
      toModelOutput,
    },
  ])
  return { tools: Object.fromEntries(entries), instructions }
}
