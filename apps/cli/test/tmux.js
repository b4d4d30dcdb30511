import { CLI, isAlive, readPids, until } from '@mcpmoor/testkit/bare'
import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

// The shell notes the terminal's settings around the command, and then keeps the pane open to be looked at.
const SCRIPT = `notes=$1; shift
echo 'the shell was here'
stty -g >"$notes.before"
sh -c 'echo $$ >"$0.pid"; exec "$@"' "$notes" "$@"
code=$?
stty -g >"$notes.after"
echo "exit code $code"
exec cat`

/** The built CLI in a real terminal: a tmux of its own, on a socket inside the sandbox. */
export function inTmux(box, args, { columns = 80, rows = 24, env, nodeFlags = [] } = {}) {
  const notes = join(box.root, 'tmux')
  const tmux = (...words) =>
    execFileSync('tmux', ['-u', '-S', `${notes}.sock`, '-f', '/dev/null', ...words], {
      env: { ...box.env, LANG: 'C.UTF-8', ...env },
      cwd: box.project,
      encoding: 'utf8',
    })
  const command = ['sh', '-c', SCRIPT, 'sh', notes, process.execPath, ...nodeFlags, CLI, ...args]
  tmux('set', '-g', 'status', 'off', ';', 'new-session', '-d', '-x', String(columns), '-y', String(rows), ...command)

  const screen = (...flags) => tmux('capture-pane', '-p', ...flags)
  const matches = (text, wanted) => (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text))
  const pid = () => readPids(`${notes}.pid`)[0]
  return {
    tmux,
    screen,
    pid,
    /** Keys by tmux's names, such as `Enter` or `C-s`. */
    press: (...keys) => tmux('send-keys', ...keys),
    type: (text) => tmux('send-keys', '-l', '--', text),
    paste: (text) => tmux('set-buffer', '--', text, ';', 'paste-buffer', '-p'),
    resize: (width, height) => tmux('resize-window', '-x', String(width), '-y', String(height)),
    /** Waits until the screen holds all of these, and gives it. */
    async shows(...wanted) {
      let last
      const check = () => ((last = screen()), wanted.every((part) => matches(last, part)) && last)
      return until(check, 40_000).catch(() => {
        throw new Error(`the screen never showed ${wanted.join(' and ')}:\n${last}`)
      })
    },
    /** What a program must leave as it found it. */
    modes: () => ({
      flags: tmux('display', '-p', 'alternate=#{alternate_on} cursor=#{cursor_flag} wrap=#{wrap_flag}').trim(),
      sameSettings: readFileSync(`${notes}.before`, 'utf8') === readFileSync(`${notes}.after`, 'utf8'),
    }),
    async close() {
      tmux('kill-server')
      await until(() => !pid() || !isAlive(pid()))
    },
  }
}
