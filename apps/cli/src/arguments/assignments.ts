import { parseJsonc } from '@mcpmoor/config'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { isObject, RawJson } from '@mcpmoor/raw-json'
import { usage } from '../framework/failure.ts'

/** One argument from the command line: text to be typed by the schema, or JSON to be taken as it is. */
export type Assignment = { key: string; text: string } | { key: string; json: RawJson }

/** The text of a file, or of stdin for `-`. */
type Read = (file: string) => Promise<string>

/**
 * Reads `key=value`, `key:=JSON` and `key@=FILE`. The mark stands before the `=`, so no value is ever taken for a file:
 * `user=@alice` is plain text.
 */
export async function readAssignments(words: string[], read: Read): Promise<Assignment[]> {
  const assignments: Assignment[] = []
  for (const [index, word] of words.entries()) {
    const [, key, mark, value = ''] = /^([^=]+?)([:@]?)=(.*)$/s.exec(word) ?? []
    if (key === undefined || word.startsWith('{')) {
      throw usage(
        `argument ${index + 1} is not of the form key=value`,
        word.startsWith('{')
          ? 'give a JSON object with --args'
          : "name each value, and quote one with spaces: key='a b'",
      )
    }
    if (mark === ':') assignments.push({ key, json: parseJson(value, `the value of ${key}`) })
    else assignments.push({ key, text: mark === '@' ? await read(value) : value })
  }
  return assignments
}

/** The object of `--args JSON|@FILE|-`. */
export async function readArgumentObject(source: string, read: Read): Promise<RawJson> {
  const file = source === '-' ? source : /^@(.*)/s.exec(source)?.[1]
  const name = file === undefined ? '--args' : file === '-' ? 'stdin' : file
  const hint =
    file === undefined && !source.trimStart().startsWith('{') ? 'to read a file, write --args @FILE' : undefined
  const json = parseJson(file === undefined ? source : await read(file), name, hint)
  if (isObject(json.value)) return json
  throw new McpmoorError('invalid-arguments', `${name} must hold a JSON object`, { hint: 'such as {"path": "a.txt"}' })
}

/** JSON as people save it, with a byte-order mark, comments or trailing commas. */
function parseJson(text: string, name: string, hint?: string): RawJson {
  const { document, problem } = parseJsonc(text)
  if (document?.plain !== undefined && document.value !== undefined) return RawJson.parse(document.plain.trim())
  const message = problem
    ? `${name}, line ${problem.line}, column ${problem.column}: ${problem.message}`
    : `${name} is empty`
  throw new McpmoorError('invalid-arguments', message, { hint: hint ?? problem?.hint })
}
