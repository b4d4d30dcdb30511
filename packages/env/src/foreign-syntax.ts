/** A reference in another program's syntax, which is passed on as it is written. */
export interface ForeignReference {
  /** The reference, without any default. */
  written: string
  /** How to write it here. */
  ours: string
}

const variable = (name = '') => `\${${name}}`

const FORMS: [RegExp, (name?: string) => string][] = [
  [/\$?\{env:(\w+)\}/g, variable],
  [/\$\{input:([\w.-]+)\}/g, (name = '') => variable(name.replace(/\W/g, '_').toUpperCase())],
  [/\$\{\{ ?(?:secrets|env)\.(\w+) ?\}\}/g, variable],
  [/\$\{workspace(?:Folder|Root)\}/g, () => '${CLAUDE_PROJECT_DIR:-.}'],
  [/\$\{userHome\}/g, () => variable('HOME')],
  [/\$\{(\w+)(?:-|:?=|:\?)(?=[^}]{0,200}\})/g, (name) => variable(`${name}:-default`)],
  [/(?<=^|^Bearer |^--[\w-]{1,60}=)\$([A-Z_][A-Z\d_]+)(?=$|\/)/g, variable],
  [/(?<=^|^Bearer |^--[\w-]{1,60}=)%([A-Z_]{3}[A-Z\d_]*)%/g, variable],
  [/(?<=^|^--[\w-]{1,60}=)~(?=\/)/g, () => variable('HOME')],
]

/** What in `text` looks like a reference to VS Code, Cursor, opencode or a shell, but is none here. */
export function foreignReferences(text: string): ForeignReference[] {
  if (!/[$%~{]/.test(text)) return []
  return FORMS.flatMap(([pattern, ours]) =>
    [...text.matchAll(pattern)].map(([written, name]) => ({ written, ours: ours(name) })),
  )
}
