import { isObject } from '@mcpmoor/raw-json'
import { DOLLAR } from '@mcpmoor/config/internal'
import type { ImportClient } from './clients.ts'

export interface Dialect {
  /** Absent for a block that could come from any client. */
  client?: ImportClient
  /** What `${workspaceFolder}` means. Without it, the folder that the server starts in. */
  workspace?: string
  windows?: boolean
  /** Whether a variable is set, which tells `$name` from a dollar sign in a password. */
  isSet?: (name: string) => boolean
  /** VS Code's `inputs`. */
  inputs?: unknown
  /** VS Code's `sandbox` for all servers of a file. */
  sandbox?: unknown
}

const WITHOUT_VARIABLES: unknown[] = ['claude-desktop', 'codex', 'zed']
const NAMED = /\$?\{(env|file):([^{}]{1,500})\}|\$\{(input|command|config|workspaceFolder):([^{}]{1,500})\}/g
const PREDEFINED = /\$\{(userHome|workspaceFolder|workspaceRoot|workspaceFolderBasename|pathSeparator|\/)\}/g

export const reference = (name: string): string => `\${${name}}`

/** `text` with the references to some variables guarded from expansion. */
export function keptAsText(text: string, isKept: (name: string) => boolean, note: (message: string) => void): string {
  return text.replace(/\$(?=\{(\w+)(?:\}|:-))/g, (dollar, name: string) => {
    if (!isKept(name)) return dollar
    note(`${reference(name)} in its arguments stays text for the program to fill; ${DOLLAR} stands for the $`)
    return DOLLAR
  })
}

/** The prefix keeps an input called `path` or `api-key` from reading a variable that is meant for something else. */
const standIn = (kind: string, name: string) =>
  `${kind}_${name}`
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_')
    .toUpperCase()

function defaultOfInput(inputs: unknown, id: string): string | undefined {
  const input = Array.isArray(inputs) ? inputs.filter(isObject).find((item) => item.id === id) : undefined
  return typeof input?.default === 'string' && !/[{}]/.test(input.default) ? input.default : undefined
}

function shellStyle(text: string, { client, windows, isSet }: Dialect, note: (message: string) => void): string {
  if (client === undefined) return text.replace(/(?<=^|^Bearer |^--[\w-]{1,60}=)\$([A-Z][A-Z_]+\d*)(?=$|\/)/, '${$1}')
  if (client !== 'gemini') return text
  // Gemini leaves a name that is not set as it stands, so `pa$$word` works there.
  const dollars = text.replace(/\$([A-Za-z_]\w*)/g, (written, name: string, at: number) =>
    isSet?.(name) || (/^[A-Z_][A-Z_\d]+$/.test(name) && !/[\w$]/.test(text[at - 1] ?? '')) ? reference(name) : written,
  )
  if (/^(Bearer )?\$[A-Za-z_]\w*$/.test(dollars))
    note('a $name in it is not set now, so it stays text; write ${name} for a variable')
  return windows ? dollars.replace(/%([A-Za-z_]\w{2,})%/g, '${$1}') : dollars
}

/** A string of another client's entry, with its references in our syntax. `note` hears what does not carry over. */
export function translateText(text: string, dialect: Dialect, note: (message: string) => void): string {
  const { client, workspace, windows } = dialect
  const home = reference(windows ? 'USERPROFILE' : 'HOME')
  if (WITHOUT_VARIABLES.includes(client) && /\$\{\w+(\}|:-)/.test(text.replaceAll(DOLLAR, ''))) {
    note('a ${…} in it was plain text there, and is expanded here')
  }
  const replaced = (written: string, name: string, fallback?: string) => {
    note(`${written} cannot be carried; the variable ${name} stands in for it`)
    return reference(fallback === undefined ? name : `${name}:-${fallback}`)
  }
  const named = (written: string, ...groups: (string | undefined)[]) => {
    const [kind = '', name = ''] = groups[0] ? groups : groups.slice(2)
    if (kind === 'env' && /^[A-Za-z_]\w*$/.test(name)) return reference(name)
    const fallback = kind === 'input' ? defaultOfInput(dialect.inputs, name) : undefined
    return replaced(written, standIn(kind, kind === 'file' ? name.replace(/.*[\\/]/, '') : name), fallback)
  }
  const predefined = (written: string, name: string) => {
    if (name === 'userHome') return home
    if (name === '/' || name === 'pathSeparator') return windows ? '\\' : '/'
    if (name !== 'workspaceFolderBasename') return workspace ?? reference('CLAUDE_PROJECT_DIR:-.')
    return workspace?.replace(/.*[\\/]/, '') ?? replaced(written, 'WORKSPACE_FOLDER_BASENAME')
  }
  return shellStyle(text, dialect, note)
    .replace(/(?<=^|^--[\w-]{1,60}=)~(?=[\\/])/, () => home)
    .replace(NAMED, named)
    .replace(PREDEFINED, predefined)
}
