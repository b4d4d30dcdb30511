import { emitKeypressEvents, type Interface, type Key as Keypress } from 'node:readline'
import type { ReadStream } from 'node:tty'
import type { Context } from '../framework/context.ts'
import { paint } from './draw.ts'
import type { Key, Row, Size } from './screen.ts'

/** The alternate screen, no cursor, and marks around pasted text; then all undone, with wrapping and colours. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?2004h'
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?2004l\x1b[?25h\x1b[?1049l'
/** How long an Escape may be the start of another key. Node's default of half a second feels stuck. */
const ESCAPE_MS = 50

/** Takes over the terminal, until `restore` or the end of the process. */
export function takeTerminal(
  { stdin, stdout, env }: Context,
  on: { key(key: Key): void; resize(): void; end(): void },
) {
  const input = stdin as ReadStream
  const size = (): Size => ({ width: stdout.columns || 80, height: stdout.rows || 24 })
  let held = true
  let shown = ''
  let pasted: string | undefined

  function onKeypress(text: string | undefined, { name = '', ctrl, meta, shift, sequence = '' }: Keypress) {
    if (name === 'paste-start') pasted = ''
    else if (name === 'paste-end') {
      on.key({ name: 'paste', text: pasted?.replace(/\r\n?/g, '\n') })
      pasted = undefined
    } else if (ctrl && name === 'c') on.key({ name: 'ctrl-c' })
    else if (pasted !== undefined) pasted += text ?? ''
    else if (name === 'escape') for (let count = sequence.length; count > 0; count--) on.key({ name })
    else if (name === 'enter') on.key({ name: 'ctrl-j', text: '\n' })
    else if (text && !/\p{Cc}/u.test(text)) on.key({ name: text, text })
    else if (!meta) on.key({ name: `${ctrl ? 'ctrl-' : shift ? 'shift-' : ''}${name}` })
  }
  function onResize() {
    shown = ''
    on.resize()
  }
  /** Gives the terminal back as it was. Nothing is drawn after it. */
  function restore() {
    if (!held) return
    held = false
    stdout.off('resize', onResize).write(LEAVE)
    input.off('keypress', onKeypress).setRawMode(false).pause()
  }

  // A terminal that has hung up fails every read, and `setRawMode` too.
  input.on('error', () => on.end()).on('end', () => on.end())
  process.on('exit', restore)
  emitKeypressEvents(input, { escapeCodeTimeout: ESCAPE_MS } as unknown as Interface)
  input.setRawMode(true).on('keypress', onKeypress).resume()
  stdout.on('resize', onResize).write(ENTER)

  return {
    size,
    restore,
    draw(rows: Row[]) {
      const frame = paint(rows, size(), !env.NO_COLOR)
      if (held && frame !== shown) stdout.write((shown = frame))
    },
  }
}
