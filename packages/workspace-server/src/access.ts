import path from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { McpmoorError, type Remedy } from '@mcpmoor/diagnostics'
import {
  commandsIn,
  credentialStores,
  type Env,
  fieldOf,
  type Program,
  protection,
  realLocation,
  textOf,
  withoutPrefixes,
} from '@mcpmoor/sandbox/internal'
import { locate } from '@mcpmoor/store'
import { isFolder, isInside, realPath } from '@mcpmoor/store/internal'
import { Rules, type RuleSource, type Use } from './rules.ts'

const MAX_PATH_LENGTH = 4096
/** The commands whose arguments are held to the rules for paths. */
const FILE_COMMAND = /^(cat|head|tail|sed|awk|less|more|grep|rg|cp|mv|rm|tee|base64|xxd|od|strings|source|\.)$/
const CHANGING_COMMAND = /^(mv|rm|tee)$/

/** What the tools keep to, beside the credential stores and start-up files that they know themselves. */
export interface Restrictions {
  /** The working folder, where relative rules start; the first root by default. */
  cwd?: string
  rules?: RuleSource[]
  /** Files and folders that are neither read nor changed. */
  secrets?: string[]
  /** Files and folders that are not changed. */
  configuration?: string[]
  programs?: Program[]
}

/** Puts a question to a person. */
export type Confirm = (question: string) => Promise<boolean>

export function invalidArguments(message: string, hint?: string): never {
  throw new McpmoorError('invalid-arguments', message, { hint })
}

function deny(message: string, hint?: string, remedy?: Remedy): never {
  throw new McpmoorError('denied', message, { hint, remedy })
}

/** What one call may reach. */
export class Access {
  readonly #roots: string[]
  readonly #realRoots: string[]
  readonly #env: Env
  readonly #home: string
  readonly #restrictions: Restrictions
  readonly #confirm: Confirm | undefined
  readonly #deny: Rules
  readonly #ask: Rules
  readonly #approved = new Set<string>()
  #credentials: ReturnType<typeof credentialStores> | undefined

  constructor(roots: string[], env: Env, restrictions: Restrictions, confirm?: Confirm) {
    const { cwd, rules = [] } = restrictions
    const working = [...new Set([cwd, roots[0]].flatMap((folder) => folder ?? []))]
    this.#home = locate({ env }).home
    this.#roots = roots
    this.#realRoots = roots.map(realPath)
    this.#env = env
    this.#restrictions = restrictions
    this.#confirm = confirm
    this.#deny = new Rules('deny', rules, working, this.#home)
    this.#ask = new Rules('ask', rules, working, this.#home)
  }

  offers(tool: string): boolean {
    return this.#deny.forTool(tool) === undefined
  }

  checkTool(tool: string): Promise<void> {
    return this.#obey(`The tool "${tool}"`, (rules) => rules.forTool(tool))
  }

  /** The real path of a file or folder that may be read. */
  async toRead(given: string): Promise<string> {
    const spellings = this.#locate(given)
    const reason = this.#credentialReason(spellings[1])
    if (reason) deny(`${given} ${reason}, so these tools do not read it`)
    await this.#obey(`Reading ${given}`, (rules) => rules.forPath('read', marked(spellings)))
    return spellings[1]
  }

  /** The real path of a file that may be changed, and a check of its new content. */
  async toChange(given: string): Promise<{ file: string; check: (content: Buffer) => void }> {
    const spellings = this.#locate(given)
    const [, file] = spellings
    const refuse = (what: string, reason: string) =>
      deny(`${what} ${reason}, so these tools do not change it`, 'Ask the user to make the change.')
    const { configuration = [], programs = [] } = this.#restrictions
    const guarded = protection(spellings, { roots: this.#realRoots, env: this.#env, configuration, programs })
    const reason = guarded.reason ?? this.#credentialReason(file)
    if (reason) refuse(given, reason)
    await this.#obey(`Changing ${given}`, (rules) => rules.forPath('change', spellings))
    const check = (content: Buffer) => {
      for (const { keys, reason } of guarded.fields) {
        if (!isDeepStrictEqual(fieldOf(textOf(file), keys), fieldOf(content.toString(), keys)))
          refuse(`"${keys.join('.')}" in ${given}`, reason)
      }
    }
    return { file, check }
  }

  /** How a listing or a search treats what it finds at `given`, whose real path is `real`. */
  treatment(given: string, real: string, folder: boolean): 'shown' | 'unasked' | 'hidden' {
    const spellings = [path.resolve(this.#roots[0] ?? '', given), real].map((file) => file + (folder ? path.sep : ''))
    if (this.#credentialReason(real) || this.#deny.forPath('read', spellings)) return 'hidden'
    const rule = this.#ask.forPath('read', spellings)
    return rule && !this.#approved.has(rule) ? 'unasked' : 'shown'
  }

  /** Where a link leads, if that is inside the roots. */
  follow(link: string): string | undefined {
    const real = realLocation(link)
    return real !== undefined && this.#realRoots.some((root) => isInside(root, real)) ? real : undefined
  }

  /** The folder in which a command may run. A shell reaches everything anyway, so it needs no root to start in. */
  async toRun(command: string, folder: string | undefined): Promise<string> {
    const { cwd: working } = this.#restrictions
    const cwd = folder === undefined && this.#roots.length === 0 && working ? working : this.#locate(folder ?? '.')[1]
    const files = commandsIn(command).flatMap((words) => {
      const [program = '', ...args] = withoutPrefixes(words)
      return args.flatMap((word, at): { use: Use; spellings: string[] }[] => {
        const redirection = /^[<>]+$/.exec(args[at - 1] ?? '')?.[0]
        if (!redirection && (!FILE_COMMAND.test(program) || /^[-<>]/.test(word))) return []
        const expanded = word.replace(/^~(?=\/)/, () => this.#home)
        const file = path.resolve(cwd, expanded)
        const changes = redirection ? redirection.includes('>') : CHANGING_COMMAND.test(program)
        return [{ use: changes ? 'change' : 'read', spellings: marked([file, realLocation(file) ?? file]) }]
      })
    })
    await this.#obey(
      'This command',
      (rules) =>
        rules.forCommand(command) ?? files.map(({ use, spellings }) => rules.forPath(use, spellings)).find(Boolean),
    )
    return cwd
  }

  #credentialReason(real: string): string | undefined {
    this.#credentials ??= credentialStores(this.#env, this.#realRoots, this.#restrictions.secrets ?? [])
    return this.#credentials(real)
  }

  /** A path as it was given and as it really is. Throws unless it is inside one of the roots. */
  #locate(given: string): [given: string, real: string] {
    const [first] = this.#roots
    if (first === undefined) {
      deny(
        'The workspace has no folder, as a home or root folder is never opened unasked',
        'The user has to name one.',
        { action: 'choose-folder' },
      )
    }
    if (given.includes('\0') || given.length > MAX_PATH_LENGTH) invalidArguments('That is not a possible path')
    // Taken as it is, this would make a folder called `~`.
    if (/^~([\\/]|$)/.test(given)) invalidArguments('A path cannot start with ~', 'Give the full path.')
    const file = path.resolve(first, given)
    // Windows takes `config.` and `config::$DATA` for `config`.
    if (path.sep === '\\' && /[. ](\\|$)|:/.test(file.slice(2))) invalidArguments('That is not a possible path')
    const real = realLocation(file) ?? invalidArguments('The path leads through too many symbolic links')
    if (this.#realRoots.some((root) => isInside(root, real))) return [file, real]
    deny(`${given} is outside the workspace`, `The workspace is ${this.#roots.join(', ')}.`, { action: 'add-folder' })
  }

  /** One yes covers the call, since the question shows all its arguments. */
  async #obey(action: string, match: (rules: Rules) => string | undefined): Promise<void> {
    const denial = match(this.#deny)
    if (denial) deny(`${action} is denied by the rule ${denial}`)
    const rule = match(this.#ask)
    if (!rule) return
    if (this.#approved.size === 0 && !(await this.#confirm?.(`You are asked because of the rule ${rule}.`)))
      deny(`${action} needs a person's yes by the rule ${rule}, and did not get it`)
    this.#approved.add(rule)
  }
}

/** A pattern that ends in a slash matches only what is marked as a folder. */
const marked = ([given, real]: [string, string]): string[] =>
  isFolder(real) ? [path.join(given, path.sep), path.join(real, path.sep)] : [given, real]
