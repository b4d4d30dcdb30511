import type { ShownSchemas } from '../shown-schemas.ts'
import type { AgentView } from './agent-views.ts'
import type { Background } from './background.ts'
import type { ModelTool } from './directory.ts'
import type { ToolLists } from './registry.ts'
import type { Result } from './results.ts'

export type CalledTool = Pick<ModelTool, 'name' | 'server' | 'maxChars'>

export interface ConversationOptions {
  /**
   * Says that several clients may share the conversation. Ids, which cannot be guessed, then keep their saved results
   * and tasks apart, so tasks are not listed.
   */
  anonymous?: boolean
  /** A later conversation with the same id, in any process that shares the store, can read this one's saved results. */
  id?: string
  /** Sees a server's result before it is cut to size, and gives the result to go on with. */
  onResult?(this: void, tool: CalledTool, result: Result): Result
}

/** What a conversation keeps for one kind of agent. Only an anonymous one meets several. */
export interface ConversationState extends AgentView {
  options: ConversationOptions
  /** Whose saved results it can read. */
  owner: string
  background: Background
  shownSchemas: ShownSchemas
  /** The tools as middleware last gave them to this conversation. */
  lists: ToolLists
  /** The servers whose instructions this model has had. */
  told: Set<string>
  /** The size of the instructions that it was given at the start, if it was. */
  greetingBytes: number | undefined
}
