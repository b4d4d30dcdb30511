import { CLI, closeAfterTest, until } from '@mcpmoor/testkit'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { stripVTControlCharacters } from 'node:util'

/** The terminal comes from util-linux's `script`, whose flags differ elsewhere. */
export const hasTerminal = process.platform === 'linux'

export const KEYS = { enter: '\r', down: '\x1b[B', interrupt: '\x03', endOfInput: '\x04' }

/** Runs the CLI of a sandbox in a real pseudo-terminal. */
export function inTerminal(box, args, { env, columns = 100, rows = 30, redirect = '' } = {}) {
  const words = [process.execPath, CLI, ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`)
  const command = `stty cols ${columns} rows ${rows}; exec ${words.join(' ')} ${redirect}`
  const child = spawn('script', ['-qefc', command, '/dev/null'], {
    cwd: box.project,
    env: { ...box.env, TERM: 'xterm', ...env },
  })
  closeAfterTest({ close: () => child.kill() })
  let raw = ''
  let answered = 0
  child.stdout.setEncoding('utf8').on('data', (text) => (raw += text))
  const plain = (text) => stripVTControlCharacters(text).replaceAll('\r\n', '\n')
  return {
    /** Types `keys` once `question` has appeared since the last answer. */
    async answer(question, keys) {
      await until(() => plain(raw.slice(answered)).includes(question))
      answered = raw.length
      child.stdin.write(keys)
    },
    ended: once(child, 'close').then(([code]) => ({ code, raw, screen: plain(raw) })),
  }
}
