import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'

// A process that gets SIGKILL runs no clean-up. A small shell is told our children's process groups, and ends them
// when its input closes, which the system sees to however we die.
const SCRIPT = `
while read -r line; do groups=$line; done
for group in $groups; do kill -s TERM -- "-$group" && alive="$alive $group"; done
[ -n "$alive" ] && sleep 1
for group in $alive; do kill -s KILL -- "-$group"; done`

let watchdog: ChildProcess | undefined

function start(): ChildProcess {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'mcpmoor-watchdog'], {
    detached: true,
    cwd: '/',
    env: { PATH: '/usr/bin:/bin' },
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  const gone = () => void (watchdog === child && (watchdog = undefined))
  child.on('error', gone).on('exit', gone).unref()
  ;(child.stdin as Socket | null)?.on('error', gone).unref()
  return child
}

/** Names all the process groups to end should this process be killed. With none, the watchdog itself ends. */
export function guard(groups: number[]): void {
  if (groups.length > 0) (watchdog ??= start()).stdin?.write(`${groups.join(' ')}\n`)
  else {
    watchdog?.kill('SIGKILL')
    watchdog = undefined
  }
}
