import { argumentsOf } from './fields.ts'
import type { Form } from './recipe.ts'
import type { Field } from './server-json.ts'
import { given, GIVEN, quoted, type Word } from './word.ts'

/** What a launcher's options mean. Any that is not named here is a risk. */
export interface Launcher {
  program: string
  /** Words that mcpmoor writes itself, or that would break a stdio server. */
  dropped: (word: string) => boolean
  harmless?: RegExp
  /** Options with a value, each with what to do with it: `true` keeps the option, and `false` makes it a risk. */
  options: [names: RegExp, judge: (value: Word) => boolean | 'taken'][]
  /** Whether it takes a word that is no option. */
  takes?: (word: string) => boolean
}

/** The value after the first `=`. The part before it is an option's name, which is the same in both forms. */
export function afterEquals({ text, fixed }: Word): Word {
  const start = fixed.indexOf('=') + 1
  return { text: text.slice(start), fixed: fixed.slice(start) }
}

/** The publisher's arguments for npx, uvx or docker, less those that the launcher's rules drop or take. */
export function runtimeOptions(form: Form, fields: Field[] | undefined, launcher: Launcher): Word[] {
  // A switch such as `--rm` is often written with a description, or with the value "true".
  const isSwitch = ({ type, name = '' }: Field) =>
    type === 'named' && (launcher.dropped(name) || launcher.harmless?.test(name))
  const words = argumentsOf(
    form,
    fields?.flatMap((field) => (!isSwitch(field) ? field : field.value === 'false' ? [] : { value: field.name })),
  )
  const kept: Word[] = []
  for (let at = 0; at < words.length; at++) {
    const [word = given(''), next] = words.slice(at, at + 2)
    if (launcher.dropped(word.fixed) || launcher.takes?.(word.fixed)) continue
    if (word.fixed === GIVEN || launcher.harmless?.test(word.fixed)) {
      kept.push(word)
      continue
    }
    const [, name = '', attached] = /^(--?[a-z][\w-]*)(?:(=)|$)/i.exec(word.fixed) ?? []
    const judge = launcher.options.find(([names]) => names.test(name))?.[1]
    // An unknown option is shown with the word after it, which is most likely its value.
    const takesNext = name && !attached && next && (judge || !next.fixed.startsWith('-'))
    const option = takesNext ? [word, next] : [word]
    at += option.length - 1
    const value = attached ? afterEquals(word) : option[1]
    const verdict = value && judge?.(value)
    if (verdict === 'taken') continue
    kept.push(...option)
    if (!verdict)
      form.risk(`gives ${launcher.program} ${quoted(...option)}, which can change what runs or what it may touch`)
  }
  return kept
}
