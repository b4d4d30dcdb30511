import type { CallToolResult } from '@mcpmoor/protocol'
import { isTrue, type RawJson } from '@mcpmoor/raw-json'
import type { Invocation } from '../framework/context.ts'
import { EXIT } from '../framework/failure.ts'
import { pathOf } from '../framework/path-of.ts'
import { styled } from '../framework/text.ts'
import { mediaSaver, type SaveMedia } from './media-files.ts'
import { printableResult } from './result-text.ts'

/** Saves into the folder of `--save-images`, or else a temporary one. */
export function mediaSaverFor(cli: Invocation, stem: string): SaveMedia {
  const folder = cli.value('save-images')
  return mediaSaver(stem, folder === undefined ? undefined : pathOf(cli, folder), (message) => cli.out.warn(message))
}

/** Prints `result` itself under `--json`, else its text. JSON holds the media, so it is saved only on request. */
export function printResult(cli: Invocation, result: RawJson, save: SaveMedia, render: (save: SaveMedia) => string) {
  if (!cli.flag('json')) return cli.out.data(render(save))
  cli.out.json(result)
  if (cli.value('save-images') === undefined) return
  render((data, mimeType) => {
    const file = save(data, mimeType)
    if (file) cli.out.note(`Saved ${file}`)
    return file
  })
}

/** Prints a tool's result, and returns the exit code for it. */
export function printToolResult(cli: Invocation, result: RawJson<CallToolResult>, save: SaveMedia): number {
  const failed = isTrue(result.value.isError)
  // The text of a failure is a message, and in a script's log the next line would run into it.
  const ended = (text: string) => (failed && text && !text.endsWith('\n') ? `${text}\n` : text)
  printResult(cli, result, save, (save) => ended(printableResult(result, save)))
  if (!failed) return EXIT.done
  cli.out.note([styled('red', 'error: '), 'the tool reported a failure'])
  return EXIT.failed
}
