import { type DescribeRemedy, McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import { type CallToolResult, type Clock, systemClock, type Tool } from '@mcpmoor/protocol'
import type { Env } from '@mcpmoor/sandbox/internal'
import { Access, type Confirm, type Restrictions } from './access.ts'
import { edit, write } from './change.ts'
import { glob, grep, list } from './find.ts'
import { read } from './read.ts'
import { shell } from './shell.ts'

export interface WorkspaceOptions {
  /** Absolute folders, asked for on every call. Relative paths start from the first. */
  roots: () => string[]
  /** Asked for on every call. */
  restrictions?: () => Restrictions
  /** Offers read, write, edit, list, glob and grep, which stay inside the roots. On by default. */
  files?: boolean
  /** Offers shell, which starts inside the roots and can reach whatever the user can. */
  shell?: boolean
  /** Says where the home and the credential stores are. The shell's commands get it, less mcpmoor's own secrets. */
  env: Env
  /** Is asked before each command of the shell. It gives a program, with arguments, that starts `sh`. */
  launcher?: () => Promise<string[]>
  /** The environment of the shell's commands, if that is not `env`. */
  shellEnv?: Env
  /** Words what the user can do about a refusal. */
  describeRemedy?: DescribeRemedy
  clock?: Clock
}

export interface CallOptions {
  signal?: AbortSignal
  /** Puts the question of an ask rule to a person. Without it, such a call is refused. */
  confirm?: Confirm
}

export interface WorkspaceServer {
  /** Less those that a rule denies outright. */
  readonly tools: Tool[]
  /** A failure is a result with `isError`. Throws only for an unknown tool, and when `signal` has ended the call. */
  call(name: string, args?: object, options?: CallOptions): Promise<CallToolResult>
}

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'No such file or folder',
  ENOTDIR: 'Not a folder',
  EEXIST: 'A file is in the way',
  EACCES: 'Permission denied',
  ENOSPC: 'The disk is full',
}

/** A question shows this much of each argument. */
const SHOWN_CHARACTERS = 2000

function shown(args: object): string {
  const lines = Object.entries(args).map(([name, value]) => {
    const text = JSON.stringify(value) ?? ''
    const rest = text.length - SHOWN_CHARACTERS
    return `${name}: ${rest > 0 ? `${text.slice(0, SHOWN_CHARACTERS).toWellFormed()}… (${rest} more characters)` : text}`
  })
  return lines.join('\n')
}

export function workspaceServer(options: WorkspaceOptions): WorkspaceServer {
  const { env, shellEnv = env, launcher, clock = systemClock, files = true } = options
  const offered = [...(files ? [read, write, edit, list, glob, grep] : []), ...(options.shell ? [shell] : [])]
  const accessNow = (confirm?: Confirm) => new Access(options.roots(), env, options.restrictions?.() ?? {}, confirm)
  return {
    get tools() {
      const access = accessNow()
      return offered.map(({ definition }) => definition).filter(({ name }) => access.offers(name))
    },
    async call(name, args = {}, { signal = new AbortController().signal, confirm } = {}) {
      const tool = offered.find(({ definition }) => definition.name === name)
      if (!tool) throw new McpmoorError('unknown-tool', `The workspace has no tool "${name}"`, { server: 'workspace' })
      try {
        const access = accessNow(
          confirm && ((why) => confirm(`Run the tool "${name}" of "workspace"? ${why}\n${shown(args)}`)),
        )
        const result = await tool.run(args, { access, env: shellEnv, launcher, clock, signal })
        return typeof result === 'string' ? { content: [{ type: 'text', text: result }] } : result
      } catch (cause) {
        if (signal.aborted) throw new McpmoorError('cancelled', `${name} was cancelled`, { server: 'workspace', cause })
        return { content: [{ type: 'text', text: explain(cause, options.describeRemedy) }], isError: true }
      }
    },
  }
}

function explain(error: unknown, describe: DescribeRemedy | undefined): string {
  if (error instanceof McpmoorError) {
    const remedy = error.remedy && describe ? ` The user can ${describe(error.remedy)}.` : ''
    return error.hint ? `${error.message}. ${error.hint}${remedy}` : error.message
  }
  const known = SYSTEM_ERRORS[systemCode(error) ?? '']
  const { path } = error as { path?: string }
  return known ? [known, path].filter(Boolean).join(': ') : messageOf(error)
}
