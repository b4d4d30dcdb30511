import { McpmoorError, messageOf, systemCode } from '@mcpmoor/diagnostics'
import { createReadStream } from 'node:fs'
import { addAbortSignal } from 'node:stream'
import type { Context } from './context.ts'
import { usage } from './failure.ts'
import { pathOf } from './path-of.ts'

const MAX_INPUT_MB = 100

/** The UTF-8 text of a file, or of stdin for `-`, without a byte-order mark. */
export async function readText(context: Context, file: string): Promise<string> {
  const name = file === '-' ? 'stdin' : file
  const chunks: Buffer[] = []
  let size = 0
  try {
    const stream = file === '-' ? context.stdin : createReadStream(pathOf(context, file))
    for await (const chunk of addAbortSignal(context.signal, stream) as AsyncIterable<Buffer>) {
      size += chunk.length
      if (size > MAX_INPUT_MB * 2 ** 20)
        throw new McpmoorError('limit-exceeded', `${name} is larger than ${MAX_INPUT_MB} MB`)
      chunks.push(chunk)
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks))
  } catch (error) {
    if (error instanceof McpmoorError) throw error
    if (systemCode(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw usage(`${name} is not UTF-8 text`, 'save it with the UTF-8 encoding')
    throw usage(`cannot read ${name}: ${messageOf(error)}`)
  }
}

/** `readText` for a command that may name several sources. Stdin can be only one of them. */
export function textReader(context: Context): (file: string) => Promise<string> {
  let stdinTaken = false
  return (file) => {
    if (file === '-' && stdinTaken) throw usage('only one value can come from stdin')
    stdinTaken ||= file === '-'
    return readText(context, file)
  }
}
