import { DOLLAR } from '@mcpmoor/config/internal'
import { spelledOut } from '@mcpmoor/diagnostics'
import { unusable } from './shape.ts'

/** Stands in `fixed` for each part that the user gave. A publisher's text cannot hold it. */
export const GIVEN = '\0'

/** An argument or a value, and which parts of it the publisher chose. */
export interface Word {
  /** As it is written in an entry. */
  text: string
  /** The publisher's text, unescaped, with `GIVEN` for each of the user's parts. */
  fixed: string
}

/** A publisher's text, which never becomes a reference to a variable. */
export function literal(fixed: string): Word {
  if (/[^\P{Cc}\t\n]|[\u202a-\u202e\u2066-\u2069]/u.test(fixed))
    throw unusable('this server', `it has a control character in ${spelledOut(fixed.slice(0, 100))}`)
  return { text: fixed.split('${').join(`${DOLLAR}{`), fixed }
}

/** The user's own text, in which a reference is meant as one. */
export const given = (text: string): Word => ({ text, fixed: GIVEN })

/** Joins words, so that no reference forms where two meet. */
export const joined = (words: Word[]): Word =>
  words.reduce(
    (left, right) => ({
      text: (right.text.startsWith('{') ? left.text.replace(/\$$/, () => DOLLAR) : left.text) + right.text,
      fixed: left.fixed + right.fixed,
    }),
    literal(''),
  )

export const textsOf = (words: Word[]): string[] => words.map(({ text }) => text)

/** Words for a person to judge, with nothing hidden. */
export const quoted = (...words: Word[]): string => spelledOut(textsOf(words).join(' ').replaceAll(DOLLAR, '$$'))

/** Joins the pieces of a template: no word if a piece has no value, and one for each value of a piece that has several. */
export function rowsOf(columns: Word[][]): Word[] {
  if (columns.some((column) => column.length === 0)) return []
  const length = Math.max(...columns.map((column) => column.length))
  return Array.from({ length }, (_, row) => joined(columns.map((column) => (column[row] ?? column.at(-1)) as Word)))
}
