import { styled, type Text } from '../framework/text.ts'
import { innerWidth } from './draw.ts'
import { wrap } from './layout.ts'
import { clamp, stepFor } from './picker.ts'
import type { Binding, Panel, Row, Screen, Size } from './screen.ts'

const MAX_ROWS = 10_000

/** A paragraph, or a link, which is laid out so that it can be copied whole. */
export type Paragraph = Text | URL

export interface PageOptions {
  path: string[]
  /** It is laid out again only when it gives another array. */
  content(): Paragraph[]
  bindings?(): Binding[]
  /** A key that agrees to what the page shows. It works once the end has been in view. */
  consent?: Binding
  onClose?: () => void
}

function rowsOf(paragraphs: Paragraph[], size: Size): Row[] {
  const rows = paragraphs.flatMap((paragraph): Row[] =>
    paragraph instanceof URL
      ? wrap(paragraph.href, size.width).map((text) => ({ text, flows: true }))
      : wrap(paragraph, innerWidth(size), MAX_ROWS + 1).map((text) => ({ text })),
  )
  if (rows.length <= MAX_ROWS) return rows
  return [
    ...rows.slice(0, MAX_ROWS),
    { text: styled('yellow', `Only the first ${MAX_ROWS} rows are shown; the command line prints all.`) },
  ]
}

/** Text that scrolls. */
export function page(panel: Panel, options: PageOptions): Screen {
  let laidOut: { from: Paragraph[]; width: number; rows: Row[] } | undefined
  let [top, height] = [0, 1]
  let seenEnd = false
  const total = () => laidOut?.rows.length ?? 0
  const { consent } = options
  const agree = () =>
    seenEnd ? consent?.act() : panel.say(styled('yellow', 'There is more below: scroll to the end first.'))

  const screen: Screen = {
    path: options.path,
    aside: () => (total() > height ? styled('dim', `↑↓ ${top + 1}–${Math.min(total(), top + height)}/${total()}`) : ''),
    body(size) {
      const from = options.content()
      if (laidOut?.from !== from || laidOut.width !== size.width)
        laidOut = { from, width: size.width, rows: rowsOf(from, size) }
      height = size.height
      top = clamp(top, total() - height)
      seenEnd ||= top + height >= total() && total() <= MAX_ROWS
      return laidOut.rows.slice(top, top + height)
    },
    onKey({ name }) {
      const step = stepFor(name, height)
      top = clamp(top + (step ?? 0), laidOut ? total() - height : MAX_ROWS)
      return step !== undefined
    },
    bindings: () => [
      ...(consent ? [{ ...consent, act: agree }] : []),
      ...(options.bindings?.() ?? []),
      { key: 'escape', label: 'back', act: () => panel.close(screen) },
      { key: 'q', act: () => panel.close(screen) },
    ],
    onClose: options.onClose,
  }
  return screen
}

/** Shows `content`, and resolves to `yes` for the key `y`, to `no` for `n`, or to nothing when the page is left. */
export function choose(
  panel: Panel,
  { path, content, yes, no }: { path: string[]; content: Paragraph[]; yes: string; no: string },
  signal?: AbortSignal,
): Promise<'yes' | 'no' | undefined> {
  return new Promise((resolve) => {
    const answer = (given?: 'yes' | 'no') => {
      resolve(given)
      panel.close(screen)
    }
    const screen = page(panel, {
      path,
      content: () => content,
      consent: { key: 'y', label: yes, act: () => answer('yes') },
      bindings: () => [{ key: 'n', label: no, act: () => answer('no') }],
      onClose: () => resolve(undefined),
    })
    panel.open(screen)
    signal?.addEventListener('abort', () => answer())
  })
}
