// Claude Code's permission rules for its own file and shell tools, applied to ours.
import path from 'node:path'
import { commandsIn, fromTop, realLocation, withoutPrefixes } from '@mcpmoor/sandbox/internal'
import { isInside } from '@mcpmoor/store/internal'
import ignore from 'ignore'

/** The rules of one settings file. */
export interface RuleSource {
  deny?: string[]
  ask?: string[]
  /** Where a pattern such as `/src` starts; the working folder by default. */
  folders?: string[]
}

export type Use = 'read' | 'change'

/** For each of our tools, the names by which a rule without a pattern covers it. */
const TOOL_NAMES: Record<string, string[]> = {
  read: ['Read'],
  list: ['Read', 'LS'],
  glob: ['Read', 'Glob'],
  grep: ['Read', 'Grep'],
  edit: ['Read', 'Edit'],
  write: ['Edit', 'Write'],
  shell: ['Bash'],
}

interface Rule {
  text: string
  name: string
  /** Empty for a rule about the whole tool. */
  pattern: string
}

function parse(text: string): Rule {
  const [, name = '', pattern = ''] = /^([^(]*)(?:\((.*)\))?$/s.exec(text.trim()) ?? []
  return { text, name: name.trim(), pattern: pattern.trim() === '*' ? '' : pattern.trim() }
}

/** `npm run *` and `npm run:*` also match `npm run` alone. */
function commandPattern(pattern: string): RegExp {
  const [, body = '', open] = /^(.*?)([ :]\*)?$/s.exec(pattern) ?? []
  const pieces = body.split('*').map((piece) => piece.replace(/[^\w\s]/g, '\\$&').replace(/\s+/g, ' '))
  return new RegExp(`^${pieces.join('.*')}${open ? '( .*)?' : ''}$`, 's')
}

/** Gives the rule that covers a file. A folder is given with a separator at its end. */
type PathTest = (file: string) => string | undefined

/** One gitignore list, which applies below `folder`. */
function listAt(folder: string, rules: Rule[]): PathTest {
  const list = ignore({ allowRelativePaths: true })
  for (const { text, pattern } of rules) list.add({ pattern: pattern.normalize().replace(/^#/, '\\#'), mark: text })
  const tops = [...new Set([folder, realLocation(folder) ?? folder])]
  return (file) => {
    for (const top of tops) {
      const below = top === path.sep ? fromTop(file) : isInside(top, file) && fromTop(path.relative(top, file))
      const found = below && list.test(below.normalize() + (file.endsWith(path.sep) ? '/' : ''))
      if (found && found.ignored) return found.rule?.mark
    }
    return undefined
  }
}

/** A rule also covers what its path leads to, and a name such as `[id]` that was not meant as a pattern. */
function targetTests(folder: string, { text, pattern }: Rule): PathTest[] {
  const names = pattern.split('/')
  const wild = names.findIndex((name) => /[*?]/.test(name))
  const plain = path.join(folder, ...(wild < 0 ? names : names.slice(0, wild)))
  const real = realLocation(plain) ?? plain
  const isOrdinary = real === path.join(realLocation(folder) ?? folder, path.relative(folder, plain))
  if (isOrdinary && !/\[|(^|\/)\.\.(\/|$)/.test(pattern)) return []
  if (wild < 0) return [(file) => (isInside(real, file) ? text : undefined)]
  return [listAt(real, [{ text, name: '', pattern: `/${names.slice(wild).join('/')}` }])]
}

function pathTests(rules: Rule[], folders: { source: string[]; working: string[]; home: string }): PathTest[] {
  const tests: PathTest[] = []
  const relative: Rule[] = []
  for (const rule of rules) {
    const [, anchor, rest = ''] = /^(\/\/|~\/|~$|\/)?(.*)$/s.exec(rule.pattern) ?? []
    // Without its `/**`, a pattern covers the folder itself, and a single name matches at any depth.
    const pattern = rest.replace(/^(!?)(\.\/)+/, '$1').replace(/(?<=[^!])\/\*\*$/, '') || '**'
    const starts = !anchor
      ? folders.working
      : anchor === '/'
        ? folders.source
        : [anchor === '//' ? path.sep : folders.home]
    if (anchor) tests.push(...starts.map((folder) => listAt(folder, [{ ...rule, pattern: `/${pattern}` }])))
    else relative.push({ ...rule, pattern })
    if (!pattern.startsWith('!')) tests.push(...starts.flatMap((folder) => targetTests(folder, { ...rule, pattern })))
  }
  // In one list, so that a `!` rule takes files out of the earlier relative rules of its own file, and of no others.
  return [...tests, ...(relative.length > 0 ? folders.working.map((folder) => listAt(folder, relative)) : [])]
}

/** The deny rules, or the ask rules. Each method gives the first rule that applies, as it was written. */
export class Rules {
  readonly #rules: Rule[]
  readonly #paths: Record<Use, PathTest[]>

  constructor(kind: 'deny' | 'ask', sources: RuleSource[], working: string[], home: string) {
    this.#rules = sources.flatMap((source) => source[kind] ?? []).map(parse)
    const testsFor = (name: string) =>
      sources.flatMap(({ [kind]: texts = [], folders: source = working }) => {
        const rules = texts.map(parse).filter((rule) => rule.name === name && rule.pattern !== '')
        return pathTests(rules, { source, working, home })
      })
    const read = testsFor('Read')
    this.#paths = { read, change: [...testsFor('Edit'), ...testsFor('Write'), ...read] }
  }

  forTool(tool: string): string | undefined {
    return this.#rules.find(({ name, pattern }) => pattern === '' && TOOL_NAMES[tool]?.includes(name))?.text
  }

  /** `spellings` are the path as it was given and as it really is. */
  forPath(use: Use, spellings: string[]): string | undefined {
    for (const test of this.#paths[use]) {
      const rule = spellings.map(test).find(Boolean)
      if (rule) return rule
    }
    return undefined
  }

  forCommand(command: string): string | undefined {
    const parts = commandsIn(command).flatMap((words) => [words.join(' '), withoutPrefixes(words).join(' ')])
    return this.#rules.find(({ name, pattern }) => {
      const expression = name === 'Bash' && pattern !== '' && commandPattern(pattern)
      return expression && [command.trim(), ...parts].some((part) => expression.test(part))
    })?.text
  }
}
