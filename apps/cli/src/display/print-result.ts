import { McpmoorError } from '@mcpmoor/diagnostics'
import type { CallToolResult } from '@mcpmoor/protocol'
import { isTrue, type RawJson } from '@mcpmoor/raw-json'
import type { Invocation } from '../framework/context.ts'
import { EXIT, usage } from '../framework/failure.ts'
import { pathOf } from '../framework/path-of.ts'
import { mediaSaver, type SaveMedia } from './media-files.ts'
import { printableResult, type ResultPart } from './result-text.ts'

/** Saves into the folder of `--save-images`, or else a temporary one. */
export function mediaSaverFor(cli: Invocation, stem: string): SaveMedia {
  const folder = cli.value('save-images')
  return mediaSaver(stem, folder === undefined ? undefined : pathOf(cli, folder), cli.out.warn)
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

/** What of a tool's result the options ask for. A terminal gets all of it, and a pipe one value. */
export function resultPart(cli: Invocation): ResultPart {
  const [chosen, other] = (['text', 'structured', 'json'] as const).filter((name) => cli.flag(name))
  if (other) throw usage(`--${chosen} does not go with --${other}`)
  if (chosen) return chosen === 'json' ? 'all' : chosen
  return cli.stdout.isTTY ? 'all' : 'one'
}

/** Prints a tool's result, and returns the exit code for it. */
export function printToolResult(
  cli: Invocation,
  result: RawJson<CallToolResult>,
  save: SaveMedia,
  part: ResultPart,
): number {
  const failed = isTrue(result.value.isError)
  // The text of a failure is a message, and in a script's log the next line would run into it. So would a next run.
  const ended = (text: string) => ((failed || cli.flag('watch')) && text && !text.endsWith('\n') ? `${text}\n` : text)
  const aside = (path: string) => cli.out.note(`Saved ${path}`)
  printResult(cli, result, save, (save) => {
    const text = printableResult(result, save, part, aside)
    if (text !== undefined) return ended(text)
    if (!failed) throw new McpmoorError('server-error', 'the result holds no JSON', { hint: 'leave out --structured' })
    cli.out.note(printableResult(result, save, 'text') ?? '')
    return ''
  })
  if (!failed) return EXIT.done
  cli.out.error('the tool reported a failure')
  return EXIT.failed
}
