import { oneLine } from '@mcpmoor/diagnostics'
import type { Listed } from '@mcpmoor/host'
import type { RawJson } from '@mcpmoor/raw-json'
import { clipped, counted, styled, type Text } from '../framework/text.ts'

const MAX_SUMMARY_LENGTH = 110

/** A heading for each server, with the lines of its items under it. */
export function byServer<T>(items: Listed<T>[], noun: string, linesOf: (item: T) => Text[]): Text[] {
  return [...new Set(items.map(({ server }) => server))].flatMap((server, index) => {
    const own = items.filter((item) => item.server === server)
    return [
      ...(index > 0 ? [''] : []),
      [styled('cyan', oneLine(server)), ` (${counted(own.length, noun)})`],
      ...own.flatMap(({ definition }) => linesOf(definition.value).map((line) => ['  ', line])),
    ]
  })
}

/** The first sentence of a description, as an indented line; no line when there is none. */
export function summaryLines(description: unknown): Text[] {
  const [sentence] = typeof description === 'string' ? oneLine(description).split(/(?<=\w{2}\.) (?=[A-Z])/, 1) : []
  return sentence ? [styled('dim', `    ${clipped(sentence, MAX_SUMMARY_LENGTH)}`)] : []
}

/** For `--json`: the definition as its server listed it, and that server's name. */
export const withServer = ({ server, definition }: Listed<unknown>): RawJson => definition.with({ server })
