import { McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import { type CallToolResult, type Clock, systemClock, type Tool } from '@mcpmoor/protocol'
import type { RawJson } from '@mcpmoor/raw-json'
import { edit, write } from './change.ts'
import { glob, grep, list } from './find.ts'
import { read } from './read.ts'
import { shell } from './shell.ts'
import type { Guarded } from './workspace-tool.ts'

export interface WorkspaceOptions {
  /** Absolute folders, asked for on every call. Relative paths start from the first. */
  roots: () => string[]
  /** What write and edit refuse, asked for on every call. */
  guarded?: () => Guarded
  /** Offers read, write, edit, list, glob and grep, which stay inside the roots. */
  files: boolean
  /** Offers shell, which starts inside the roots and can reach whatever the user can. */
  shell: boolean
  /** For the shell's commands, less mcpmoor's own secrets. */
  env: Record<string, string | undefined>
  clock?: Clock
}

export interface WorkspaceServer {
  tools: Tool[]
  /** A failure is a result with `isError`. Throws only for an unknown tool, and when `signal` has ended the call. */
  call(name: string, args: RawJson | undefined, signal?: AbortSignal): Promise<CallToolResult>
}

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'No such file or folder',
  ENOTDIR: 'Not a folder',
  EEXIST: 'A file is in the way',
  EACCES: 'Permission denied',
  ENOSPC: 'The disk is full',
}

/** The gateway's built-in tools. */
export function workspaceServer(options: WorkspaceOptions): WorkspaceServer {
  const { env, clock = systemClock } = options
  const offered = [...(options.files ? [read, write, edit, list, glob, grep] : []), ...(options.shell ? [shell] : [])]
  return {
    tools: offered.map(({ definition }) => definition),
    async call(name, args, signal = new AbortController().signal) {
      const tool = offered.find(({ definition }) => definition.name === name)
      if (!tool) throw new McpmoorError('unknown-tool', `The workspace has no tool "${name}"`, { server: 'workspace' })
      try {
        const result = await tool.run(args?.value, {
          roots: options.roots(),
          guarded: options.guarded?.(),
          env,
          clock,
          signal,
        })
        return typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result
      } catch (cause) {
        if (signal.aborted) throw new McpmoorError('cancelled', `${name} was cancelled`, { server: 'workspace', cause })
        return { content: [{ type: 'text', text: explain(cause) }], isError: true }
      }
    },
  }
}

function explain(error: unknown): string {
  if (error instanceof McpmoorError) return error.hint ? `${error.message}. ${error.hint}` : error.message
  const known = SYSTEM_ERRORS[systemCode(error) ?? '']
  const { path } = error as { path?: string }
  return known ? [known, path].filter(Boolean).join(': ') : messageOf(error)
}
