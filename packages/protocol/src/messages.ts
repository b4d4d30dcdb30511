// The fields that mcpmoor reads. Every object may hold more, and those pass through untouched.
// Tools and results are typed as the specification has them, and so fit the SDKs' types. A server may still break that.

export type RequestId = string | number

interface Open {
  _meta?: Record<string, unknown>
  [field: string]: unknown
}

/** Any JSON-RPC message, as received: nothing about it has been checked. */
export interface Message {
  jsonrpc?: string
  id?: RequestId | null
  method?: string
  params?: Open
  result?: Open
  error?: { code: number; message: string; data?: unknown }
}

export interface Implementation extends Open {
  name: string
  version: string
  title?: string
}

export interface ServerCapabilities extends Open {
  tools?: { listChanged?: boolean }
  prompts?: { listChanged?: boolean }
  resources?: { listChanged?: boolean; subscribe?: boolean }
  logging?: object
  completions?: object
  experimental?: Record<string, unknown>
  extensions?: Record<string, object>
}

export interface ClientCapabilities extends Open {
  roots?: { listChanged?: boolean }
  elicitation?: { form?: object; url?: object }
  sampling?: object
  extensions?: Record<string, object>
}

export interface ObjectSchema {
  type: 'object'
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- SDK 1 wants objects here, and SDK 2 JSON values
  properties?: Record<string, any>
  required?: string[]
  [keyword: string]: unknown
}

export interface Tool extends Open {
  name: string
  title?: string
  description?: string
  inputSchema: ObjectSchema
  outputSchema?: ObjectSchema
  annotations?: { title?: string; readOnlyHint?: boolean; destructiveHint?: boolean; [hint: string]: unknown }
}

/** It has either `text`, or `blob` in base64. */
export type ResourceContents = Open & { uri: string; mimeType?: string } & (
    { text: string; blob?: undefined } | { blob: string; text?: undefined }
  )

export type ContentBlock = Open &
  (
    | { type: 'text'; text: string }
    | { type: 'image' | 'audio'; data: string; mimeType: string }
    | { type: 'resource'; resource: ResourceContents }
    | { type: 'resource_link'; uri: string; name: string }
  )

export interface CallToolResult<Structured = unknown> extends Open {
  content: ContentBlock[]
  /** An object, unless its type is given. Revision 2026-07-28 allows any JSON value. */
  structuredContent?: unknown extends Structured ? Record<string, unknown> : Structured
  isError?: boolean
}

export interface Resource extends Open {
  uri: string
  name: string
  description?: string
  mimeType?: string
}

export interface ResourceTemplate extends Open {
  uriTemplate: string
  name: string
  description?: string
  mimeType?: string
}

export interface ReadResourceResult extends Open {
  contents: ResourceContents[]
}

export interface Prompt extends Open {
  name: string
  description?: string
  arguments?: { name: string; description?: string; required?: boolean }[]
}

export interface GetPromptResult extends Open {
  description?: string
  messages: { role: 'user' | 'assistant'; content: ContentBlock }[]
}

export interface CompleteResult extends Open {
  completion: { values: string[]; total?: number; hasMore?: boolean }
}

export interface Progress extends Open {
  progress: number
  total?: number
  message?: string
}

export interface LogMessage extends Open {
  level: string
  logger?: string
  data: unknown
}

export type ElicitParams = Open & { message: string } & (
    | { mode?: 'form'; requestedSchema: { properties?: Record<string, Record<string, unknown>>; required?: string[] } }
    | { mode: 'url'; url: string; elicitationId?: string }
  )

export interface ElicitResult extends Open {
  action: 'accept' | 'decline' | 'cancel'
  content?: Record<string, unknown>
}

export interface Root extends Open {
  uri: string
  name?: string
}
