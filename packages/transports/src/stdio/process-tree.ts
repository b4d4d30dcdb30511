import { type ChildProcess, spawnSync } from 'node:child_process'
import { setTimeout as delay } from 'node:timers/promises'
import { processTable } from './process-table.ts'
import { guard } from './watchdog.ts'

const WINDOWS = process.platform === 'win32'
/** How long a child has to end after its stdin closed, after SIGTERM, and after SIGKILL. */
const [STDIN_GRACE_MS, TERM_GRACE_MS, KILL_GRACE_MS] = [500, 2000, 1000]
const MAX_POLL_MS = 100

/** Spawn options that make a child the leader of its own process group, which `watchTree` relies on. */
export const OWN_GROUP = { detached: !WINDOWS, windowsHide: true }

export interface ProcessTree {
  /** Closes stdin, then terminates, then kills; each stage ends as soon as it has worked. */
  stop(): Promise<void>
  kill(): Promise<void>
}

/** For each tree that is watched: what kills it at once, and its process groups. */
const killers = new Map<() => void, Set<number>>()

function killAll() {
  for (const kill of killers.keys()) kill()
  guard([])
}

function updateGuard() {
  if (!WINDOWS) guard([...killers.values()].flatMap((groups) => [...groups]))
}

/** Resolves when `event` does, or after `ms`. */
export function within(ms: number, event: Promise<unknown>): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms)
    void event.then(() => resolve(clearTimeout(timer)))
  })
}

/** A negative id names a process group. */
function send(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal)
  } catch {
    return false
  }
}

/** Takes charge of a child and all that it starts. What is left when this process exits, or is killed, is ended then. */
export function watchTree(child: ChildProcess): ProcessTree {
  const { pid } = child
  if (pid === undefined) return { stop: () => Promise.resolve(), kill: () => Promise.resolve() }
  const groups = new Set([pid])
  // A process can leave its group at any moment, so those once seen are also followed one by one.
  let seen = new Set<number>()
  const exited = new Promise((resolve) => child.once('exit', resolve))
  const running = () => child.exitCode === null && child.signalCode === null

  /** Adds the groups that descendants made for themselves, and forgets empty ones, whose ids may be given out again. */
  function survey(): boolean {
    if (WINDOWS) return running()
    for (const group of groups) if (!send(-group, 0)) groups.delete(group)
    for (const id of seen) if (!send(id, 0)) seen.delete(id)
    const table = groups.size + seen.size > 0 ? processTable() : []
    if (!table) return true
    const members = new Set(table.filter((row) => groups.has(row.group) || seen.has(row.pid)))
    for (const member of members) {
      groups.add(member.group)
      for (const row of table) if (row.parent === member.pid) members.add(row)
    }
    seen = new Set([...members].map((member) => member.pid))
    return members.size > 0 || running()
  }

  function signal(name: NodeJS.Signals) {
    if (!survey()) return
    if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f'], { windowsHide: true })
    else for (const group of groups) send(-group, name)
    if (name === 'SIGKILL') for (const id of seen) send(id, name)
  }

  async function end(name: NodeJS.Signals, graceMs: number) {
    signal(name)
    const deadline = performance.now() + graceMs
    await within(graceMs, exited)
    for (let ms = 2; survey() && performance.now() < deadline; ms = Math.min(ms * 2, MAX_POLL_MS)) await delay(ms)
  }

  const killNow = () => signal('SIGKILL')
  if (killers.size === 0) process.on('exit', killAll)
  killers.set(killNow, groups)
  // After the caller has written its first message, so that the child need not wait for this.
  setImmediate(updateGuard)

  async function kill() {
    await end('SIGKILL', KILL_GRACE_MS)
    groups.clear()
    seen.clear()
    if (killers.delete(killNow) && killers.size === 0) process.off('exit', killAll)
    updateGuard()
  }

  async function stop() {
    // Once the child is gone, nothing shows whose its children were.
    survey()
    child.stdin?.end()
    await within(STDIN_GRACE_MS, exited)
    await end('SIGTERM', TERM_GRACE_MS)
    await kill()
  }

  return { stop, kill }
}
