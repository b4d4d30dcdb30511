/** A reference in another program's syntax, which is passed on as it is written. */
export interface ForeignReference {
  /** The reference, without any default. */
  written: string
  /** How to write it here. */
  ours: string
}

type Form = [pattern: RegExp, ours: (name?: string) => string]

const variable = (name = '') => `\${${name}}`
const standIn = (name = '') =>
  variable(
    name
      .replace(/\W+/g, '_')
      .replace(/^[\d_]+|_$/g, '')
      .toUpperCase() || 'NAME',
  )

// Where two forms match at one place, the first counts.
const EDITOR_FORMS: Form[] = [
  [/\$?\{env:(\w+)\}/g, variable],
  [/\$\{input:([\w.-]+)\}/g, standIn],
  [/\$?\{\{ ?(?:secrets|env)\.(\w+) ?\}\}/g, variable],
  [/\$\{workspace(?:Folder|Root)(?::[^{}]{1,200})?\}/g, () => '${CLAUDE_PROJECT_DIR:-.}'],
  [/\$\{userHome\}/g, () => variable('HOME')],
  [/\$\{(?:\/|pathSeparator)\}/g, () => '/'],
  [/(?:\$\{(?:command|config|file|secrets?):|\{file:)([^{}]{1,200})\}/g, standIn],
  [/\$\{\{([^{}]{1,200})\}\}/g, standIn],
  [/(?<![{$])\{\{ ?([A-Z][A-Z\d_]+) ?\}\}/g, variable],
]

const SHELL_FORMS: Form[] = [
  [/\$\{(\w+)(?:-|:?=|:?\?|:?\+)(?=[^}]{0,200}\})/g, (name) => variable(`${name}:-default`)],
  // Whatever else opens like a reference and is not one of ours, closed or not.
  [/\$\{(?!(?:user_config\.[\w.-]+|[A-Za-z_]\w*(?:\(x86\))?)(?:\}|:-))([^{}]{0,200})\}?/g, standIn],
  [/\$env:(\w+)/gi, variable],
  [/(?<=^|[=:] ?|(?:Bearer|Basic|Token) )(?:\$\([^()]{1,200}\)|`[^`]{1,200}`$)/g, () => variable('NAME')],
  [/(?<=^|[=:/@,;] ?|(?:Bearer|Basic|Token) )\$([A-Z_][A-Z\d_]+|[a-z]+_[a-z_]+)(?![\w$])/g, variable],
  [/(?<=^|[=:/\\@,;] ?|(?:Bearer|Basic|Token) )%([A-Za-z_]{3}\w*)%(?<!%[\dA-Fa-f]{2}[a-z]\w*%)/g, variable],
  [/(?<=^|^--[\w-]{1,60}=)~(?=[\\/]|$)/g, () => variable('HOME')],
]

/**
 * What in `text` looks like a reference to an editor, a template or a shell, but is none here. `forShell` says that a
 * shell will read the text, and fill its own references.
 */
export function foreignReferences(text: string, { forShell = false } = {}): ForeignReference[] {
  if (!/[$%~{`]/.test(text)) return []
  const found = new Map<number, ForeignReference>()
  for (const [pattern, ours] of forShell ? EDITOR_FORMS : [...EDITOR_FORMS, ...SHELL_FORMS]) {
    for (const { 0: written, 1: name, index } of text.matchAll(pattern)) {
      if (!found.has(index) && !found.has(index - 1)) found.set(index, { written, ours: ours(name) })
    }
  }
  return [...found.values()]
}

/** Lists the variables that a client's entry passes on by reference, since a client turns one that is not set into text. */
export const FORWARDED = 'MCPMOOR_FORWARDED'

/** The environment without the forwarded variables that the client did not have, so defaults and stored secrets apply. */
export function withoutUnset<T extends Readonly<Record<string, string | undefined>>>(env: T): T {
  const forwarded = env[FORWARDED]?.split(' ')
  if (!forwarded) return env
  const isUnset = (name: string, value = '') =>
    forwarded.includes(name) && ['', `\${env:${name}}`, `\${${name}}`, `{env:${name}}`].includes(value)
  return Object.fromEntries(Object.entries(env).filter(([name, value]) => !isUnset(name, value))) as T
}
