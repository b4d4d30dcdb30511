import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { NO_TREE, TAG_VARIABLE } from './process-table.ts'

/** How long a server has to end after its stdin closed. The official SDK gives as long. */
export const STDIN_GRACE_MS = 2000
/** How long it has after SIGTERM, when this process was itself told to end or is dead. */
export const HURRIED_TERM_GRACE_MS = 1000

/** Starts the tag of each of our children. */
export const TAG_PREFIX = `${process.pid}.${Math.random().toString(36).slice(2)}.`

// A process that gets SIGKILL runs no clean-up. A small shell is told our children and their known descendants, and
// ends them when its input closes, which the system sees to however we die. It finds the rest as `withDescendants` does.
const SCRIPT = `
variable=${TAG_VARIABLE}
while read -r first second; do children=$first known=$second; done
if [ -d /proc/self ]; then
  table() {
    lines=$(grep -sm1 '' /proc/[0-9]*/stat) blanks=$IFS IFS='\n'
    set -f
    for line in $lines; do
      IFS=$blanks file=\${line%%/stat:*}
      set -- \${line##*) }
      [ "$1" = Z ] || echo "\${file#/proc/}@\${20}/$2/$4"
    done
  }
  tagged() {
    for file in $(grep -lsF "$variable=$1" /proc/[0-9]*/environ); do file=\${file%/*}; printf %s, "\${file##*/}"; done
  }
else
  table() {
    ps -A -o pid= -o state= -o ppid= -o pgid= -o lstart= | while read -r pid state parent group _ _ _ time _; do
      case $state in Z*) ;; *) echo "$pid@$time/$parent/$group" ;; esac
    done
  }
  tagged() {
    ps -AwwE -o pid= -o command= | while read -r pid rest; do
      case $rest in *" $variable=$1"*) printf %s, "$pid" ;; esac
    done
  }
fi
has() { case ",$1," in *",$2,"*) ;; *) return 1 ;; esac; }
survey() {
  rows=$(table) tags=$(tagged '${TAG_PREFIX}') spared=$(tagged ${NO_TREE}) members= ids= grew=1
  while [ "$grew" ]; do
    grew=
    for row in $rows; do
      id=\${row%%/*} pid=\${row%%@*} session=\${row##*/} parent=\${row#*/}
      has "$members,$spared" "$pid" && continue
      has "$known" "$id" || has "$tags" "$pid" || has "$members" "\${parent%/*}" || has "$members,$1" "$session" || continue
      members=$members,$pid ids=$ids,$id grew=1
    done
  done
  known=$ids
}
signal() { (IFS=,; sent=1; for pid in $2; do [ "$pid" ] && kill "-$1" "$pid" && sent=0; done; exit $sent); }
# Waits until these processes have ended, or the last sleep in the background has.
await() { while kill -0 $! && signal 0 "$1"; do sleep 0.05 || sleep 1; done; }
sleep ${STDIN_GRACE_MS / 1000} &
survey "$children"
await "$children"
survey
signal TERM "$members" || exit
sleep ${HURRIED_TERM_GRACE_MS / 1000} &
await "$members"
for round in 1 2 3; do survey; signal KILL "$members" || exit; done`

let watchdog: ChildProcess | undefined
let told: string | undefined

function start(): ChildProcess {
  const child = spawn('/bin/sh', ['-c', SCRIPT, 'mcpmoor-watchdog'], {
    detached: true,
    cwd: '/',
    // Where we are another mcpmoor's server, that one must leave the watchdog to its work.
    env: { PATH: '/usr/bin:/bin:/run/current-system/sw/bin', [TAG_VARIABLE]: NO_TREE },
    stdio: ['pipe', 'ignore', 'ignore'],
  })
  const gone = () => void (watchdog === child && (watchdog = told = undefined))
  child.on('error', gone).on('exit', gone).unref()
  ;(child.stdin as Socket | null)?.on('error', gone).unref()
  return child
}

/** Names the running children and the ids of their descendants. Returns false if there can be no watchdog. */
export function guard(children: number[], descendants: string[]): boolean {
  const line = `,${children.join()} ,${descendants.join()}\n`
  watchdog ??= start()
  if (line !== told) watchdog.stdin?.write((told = line))
  return watchdog.pid !== undefined
}

/** Has the watchdog begin its work. */
export function releaseWatchdog(): void {
  watchdog?.stdin?.end()
}

export function stopWatchdog(): void {
  watchdog?.kill('SIGKILL')
  watchdog = told = undefined
}
