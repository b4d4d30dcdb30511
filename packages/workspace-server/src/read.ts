import path from 'node:path'
import { invalidArguments } from './access.ts'
import { isBinary, readWhole } from './whole-file.ts'
import { count, defineTool, READS, text } from './workspace-tool.ts'

const DEFAULT_LINES = 2000
const MAX_READ_CHARACTERS = 500_000

const IMAGES = new Map(
  Object.entries({ '.png': 'png', '.jpg': 'jpeg', '.jpeg': 'jpeg', '.gif': 'gif', '.webp': 'webp' }),
)

export const read = defineTool(
  {
    name: 'read',
    description: `Reads a text file or an image of the workspace. Gives up to ${DEFAULT_LINES} lines unless told otherwise.`,
    annotations: READS,
    parameters: {
      path: text('The file: absolute, or relative to the workspace.'),
      offset: count('The first line to read, counting from 1.', 0),
      limit: count('How many lines to read.', 1),
    },
  },
  async ({ path: given, offset, limit = DEFAULT_LINES }, { access }) => {
    const file = await access.toRead(given)
    const bytes = await readWhole(file)
    const image = IMAGES.get(path.extname(file).toLowerCase())
    if (image) return { content: [{ type: 'image', data: bytes.toString('base64'), mimeType: `image/${image}` }] }
    if (isBinary(bytes)) invalidArguments(`${given} is not UTF-8 text`)
    return lines(new TextDecoder().decode(bytes), offset || 1, limit)
  },
)

function lines(text: string, first: number, limit: number): string {
  const nextLine = (at: number) => text.indexOf('\n', at) + 1 || text.length
  let [start, line] = [0, 1]
  for (; line < first && start < text.length; line++) start = nextLine(start)
  if (first > 1 && start === text.length) invalidArguments(`The file has only ${line - 1} lines`)

  let end = start
  for (; line < first + limit && end < text.length && nextLine(end) - start <= MAX_READ_CHARACTERS; line++) {
    end = nextLine(end)
  }
  if (end === text.length) return text.slice(start)
  if (end > start) return `${text.slice(start, end)}[The file goes on: read again with offset ${line}.]`
  const cut = `[Line ${line} is cut after ${MAX_READ_CHARACTERS} characters. Use grep to see around a later part of it.]`
  return `${text.slice(start, start + MAX_READ_CHARACTERS)}\n${cut}`
}
