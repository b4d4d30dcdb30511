import type { Invocation } from './context.ts'

/** What a shell can offer for a word. */
export type Completion = 'server' | 'tool' | 'argument' | 'file' | 'folder'

export interface ArgumentSpec {
  /** As help shows it, such as `SERVER`. */
  name: string
  summary: string
  optional?: boolean
  /** Takes all the remaining words. */
  repeats?: boolean
  choices?: string[]
  /** Words to offer in a shell, where others are accepted too. */
  suggestions?: string[]
  complete?: Completion
}

export interface OptionSpec {
  name: string
  short?: string
  /** The name of its value, such as `FILE`. An option without one is a flag. */
  value?: string
  summary: string
  /** May be given many times, with one value each time. */
  repeats?: boolean
  /** Claude Code lets one flag take several values. A word of this form, straight after a value, is another. */
  further?: RegExp
  choices?: string[]
  /** For a word that is no choice, the choice to suggest. */
  meanings?: Map<string, string>
  complete?: Completion
  /** The options that it goes with, and is refused without. */
  needs?: string[]
  /** Accepted, but left out of help. */
  hidden?: boolean
}

/** Returns the exit code; nothing means 0. A failure is thrown as a `McpmoorError`. */
export type Run = (cli: Invocation, commands: Command[]) => Promise<number | void>

export interface Command {
  name: string
  /** One line, with no full stop. */
  summary: string
  /** Paragraphs for the command's own help. */
  details?: string[]
  arguments?: ArgumentSpec[]
  options?: OptionSpec[]
  /** Whole command lines, each starting with `mcpmoor` or a program that pipes into it. */
  examples: string[]
  /** Whether, with these arguments read, another program's command line has begun: no later word is an option. */
  handsOver?(args: string[], option: (name: string) => string | undefined): boolean
  /** Whether, with these arguments, `--help` is about what they name, so that the command answers it itself. */
  explains?(args: string[]): boolean
  fillsScreen?: boolean
  load(): Promise<{ run: Run }>
}

export interface CommandGroup {
  title: string
  commands: Command[]
}
