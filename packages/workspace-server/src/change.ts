import { invalidArguments } from './access.ts'
import { isBinary, MAX_FILE_BYTES, readWhole, writeWhole } from './whole-file.ts'
import { CHANGES, defineTool, flag, text } from './workspace-tool.ts'

const PATH = text('The file: absolute, or relative to the workspace.')

const changing = new Map<string, Promise<unknown>>()

/** Changes to one file take turns: of two edits made side by side, one would be lost. */
async function inTurn<T>(file: string, signal: AbortSignal, change: () => Promise<T>): Promise<T> {
  const result = (changing.get(file) ?? Promise.resolve()).then(() => signal.throwIfAborted()).then(change)
  const turn = result.catch(() => {})
  changing.set(file, turn)
  await turn
  if (changing.get(file) === turn) changing.delete(file)
  return result
}

export const write = defineTool(
  {
    name: 'write',
    description: 'Creates a file of the workspace, and its folders, or replaces all that it holds.',
    annotations: { ...CHANGES, idempotentHint: true },
    parameters: { path: PATH, content: text('The whole new text.') },
  },
  async ({ path, content }, context) => {
    const { file, check } = await context.access.toChange(path)
    const bytes = Buffer.from(content)
    await inTurn(file, context.signal, () => (check(bytes), writeWhole(file, bytes)))
    return `Wrote ${bytes.length} bytes to ${file}`
  },
)

/** One character for each byte, so that what is not replaced stays as it was, even if it is not valid UTF-8. */
const asBytes = (text: string) => Buffer.from(text).toString('latin1')

export const edit = defineTool(
  {
    name: 'edit',
    description: 'Replaces exact text in a file of the workspace.',
    annotations: CHANGES,
    parameters: {
      path: PATH,
      old_string: text('The text to replace. It must occur exactly once.'),
      new_string: text('The text to put in its place.'),
      replace_all: flag('Replace every occurrence.'),
    },
  },
  async ({ path, old_string, new_string, replace_all }, context) => {
    if (old_string === '') invalidArguments('"old_string" is empty', 'Use write to create a file.')
    const { file, check } = await context.access.toChange(path)
    return inTurn(file, context.signal, async () => {
      const bytes = await readWhole(file)
      if (isBinary(bytes)) invalidArguments(`${path} is not UTF-8 text`)
      const text = bytes.toString('latin1')
      // Models write LF, whatever the file has.
      const crlf = text.includes('\r\n') && !/(?<!\r)\n/.test(text)
      const inFile = (part: string) => asBytes(crlf ? part.replace(/\r?\n/g, '\r\n') : part)
      const [before, after] = [inFile(old_string), inFile(new_string)]

      const pieces = text.split(before)
      const count = pieces.length - 1
      if (count === 0)
        invalidArguments(`"old_string" does not occur in ${path}`, 'Read the file, and copy the text exactly.')
      if (!replace_all && text.indexOf(before) !== text.lastIndexOf(before)) {
        invalidArguments(
          `"old_string" occurs more than once in ${path}`,
          'Include more of the text around it, or set replace_all.',
        )
      }
      if (count * after.length > MAX_FILE_BYTES)
        invalidArguments(`${path} would exceed the limit of ${MAX_FILE_BYTES} bytes`)
      const changed = Buffer.from(pieces.join(after), 'latin1')
      check(changed)
      await writeWhole(file, changed)
      return `Replaced ${count} ${count === 1 ? 'occurrence' : 'occurrences'} in ${file}`
    })
  },
)
