// Compiled by sdk-types.test.ts, and never run.
import type * as ours from '@mcpmoor/protocol'
import type * as v2 from '@modelcontextprotocol/client'
import type { Transport as TransportV1 } from '@modelcontextprotocol/sdk/shared/transport.js'
import type * as v1 from '@modelcontextprotocol/sdk/types.js'
import { sdkTransport } from '../src/sdk/index.ts'

export const first: TransportV1 = sdkTransport({ command: 'server', args: ['--quiet'] })
export const second: v2.Transport = sdkTransport({ type: 'http', url: 'http://localhost/mcp' })

type Fits<Ours extends V1 & V2, V1, V2> = Ours

export type Checked = [
  Fits<ours.Tool, v1.Tool, v2.Tool>,
  Fits<ours.CallToolResult, v1.CallToolResult, v2.CallToolResult>,
  Fits<ours.CallToolResult<{ sum: number }>, v1.CallToolResult, v2.CallToolResult>,
  Fits<ours.ContentBlock, v1.ContentBlock, v2.ContentBlock>,
  Fits<ours.Resource, v1.Resource, v2.Resource>,
  Fits<ours.ResourceTemplate, v1.ResourceTemplate, v2.ResourceTemplateType>,
  Fits<ours.ReadResourceResult, v1.ReadResourceResult, v2.ReadResourceResult>,
  Fits<ours.Prompt, v1.Prompt, v2.Prompt>,
  Fits<ours.GetPromptResult, v1.GetPromptResult, v2.GetPromptResult>,
  Fits<ours.CompleteResult, v1.CompleteResult, v2.CompleteResult>,
  Fits<ours.Implementation, v1.Implementation, v2.Implementation>,
  Fits<ours.Root, v1.Root, v2.Root>,
  Fits<ours.Progress, v1.Progress, v2.Progress>,
]

// @ts-expect-error The SDKs' types are in force, and not `any`.
export type Misfit = Fits<ours.Prompt, v1.Tool, v2.Tool>
