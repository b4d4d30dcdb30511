import { type ChildProcess, spawnSync } from 'node:child_process'
import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises'
import { attempt } from '@mcpmoor/diagnostics'
import { systemClock } from '@mcpmoor/protocol'
import { within } from '@mcpmoor/protocol/internal'
import type { Environment } from '../targets.ts'
import { type ProcessRow, processTable, TAG_VARIABLE, withDescendants } from './process-table.ts'
import { guard, HURRIED_TERM_GRACE_MS, releaseWatchdog, STDIN_GRACE_MS, stopWatchdog, TAG_PREFIX } from './watchdog.ts'

const WINDOWS = process.platform === 'win32'
/** How long a tree has to end after SIGTERM, as with the official SDK, and after SIGKILL. */
const [TERM_GRACE_MS, KILL_GRACE_MS] = [2000, 1000]
const MAX_POLL_MS = 100
/** A descendant that has dropped its tag and left its session is known only if it is seen while its parent lives. */
const SAMPLE_MS = 200

let tagsGiven = 0

/** Spawn options for one child that `watchTree` is to follow: a session of its own, and `env` with a new tag. */
export function treeOptions(env: Environment): { detached: boolean; windowsHide: boolean; env: Environment } {
  return { detached: !WINDOWS, windowsHide: true, env: { ...env, [TAG_VARIABLE]: TAG_PREFIX + ++tagsGiven } }
}

export interface ProcessTree {
  /** Closes stdin, then terminates, then kills; each stage ends as soon as it has worked. */
  stop(): Promise<void>
  kill(): Promise<void>
}

interface Watched {
  pid: number
  tag?: string
  running(): boolean
  /** Whether `pid` still names the child's session. Some time after the child's end, it may name a stranger's. */
  ownsPid: boolean
  /** Undefined where processes cannot be listed. */
  members?: ProcessRow[]
}

const trees = new Set<Watched>()
let sampler: NodeJS.Timeout | undefined
let nextSurvey: Promise<void> | undefined
let termGraceMs = TERM_GRACE_MS

/** For a program that was told to end: a tree that is stopped from now on gets less time after SIGTERM. */
export function hurryTrees(): void {
  termGraceMs = HURRIED_TERM_GRACE_MS
}

/** A negative id names a process group. */
const send = (id: number, signal: NodeJS.Signals | 0) => attempt(() => process.kill(id, signal)) ?? false

const allMembers = () => [...trees].flatMap((tree) => tree.members ?? [])

function updateGuard(): boolean {
  if (WINDOWS || trees.size === 0) return false
  const children = [...trees].filter((tree) => tree.running()).map((tree) => tree.pid)
  const descendants = allMembers().map((member) => member.id)
  return guard(children, descendants)
}

/** Finds the members of every tree. A `quick` survey looks only at processes that are new or are members already. */
function survey(quick = false): void {
  if (WINDOWS || trees.size === 0) return
  const pids = new Set(allMembers().map((member) => member.pid))
  const table = processTable(quick ? (pid) => pids.has(pid) : undefined)
  if (table === 'unchanged') return
  for (const tree of trees) {
    const known = new Set(tree.members?.map((member) => member.id))
    const isMember = ({ id, tag, session }: ProcessRow) =>
      known.has(id) || (tag !== undefined && tag === tree.tag) || (tree.ownsPid && session === tree.pid)
    tree.members = table && withDescendants(table, isMember)
    if (table && !quick && !tree.running()) tree.ownsPid = false
  }
}

/** Servers that end together share one survey. */
function surveySoon(): Promise<void> {
  return (nextSurvey ??= nextTurn().then(() => {
    nextSurvey = undefined
    survey()
    if (allMembers().length > 0) updateGuard()
  }))
}

function sample(): void {
  if (process.platform === 'linux') survey(true)
  updateGuard()
}

/** Signals what the last survey found, and says whether anything was there to take it. */
function signal(tree: Watched, name: NodeJS.Signals | 0): boolean {
  if (WINDOWS) {
    if (name && tree.running()) spawnSync('taskkill', ['/pid', String(tree.pid), '/t', '/f'], { windowsHide: true })
    return tree.running()
  }
  const targets = new Set(tree.members?.map((member) => member.pid) ?? (tree.ownsPid ? [-tree.pid] : []))
  if (tree.members && tree.running()) targets.add(tree.pid)
  return [...targets].filter((target) => send(target, name)).length > 0
}

/** Nothing can be awaited at an exit, so the watchdog gives the servers their time. Without one they are killed. */
function atExit(): void {
  survey()
  if (updateGuard()) releaseWatchdog()
  else for (const tree of trees) signal(tree, 'SIGKILL')
}

function add(tree: Watched): void {
  if (trees.size === 0) {
    process.on('exit', atExit)
    if (process.platform === 'linux') sampler = setInterval(sample, SAMPLE_MS).unref()
  }
  trees.add(tree)
  // After the caller has written its first message, so that the child need not wait for this.
  setImmediate(sample)
}

function remove(tree: Watched): void {
  if (!trees.delete(tree)) return
  Object.assign(tree, { members: [], ownsPid: false })
  if (trees.size > 0) return void updateGuard()
  process.off('exit', atExit)
  clearInterval(sampler)
  stopWatchdog()
}

/**
 * Takes charge of a child that was spawned with these `treeOptions`, and of all that it starts. What is left when this
 * process exits, or is killed, is ended then.
 */
export function watchTree(child: ChildProcess, options: { env: Environment }): ProcessTree {
  const { pid } = child
  if (pid === undefined) return { stop: () => Promise.resolve(), kill: () => Promise.resolve() }
  const running = () => child.exitCode === null && child.signalCode === null
  const tree: Watched = { pid, tag: options.env[TAG_VARIABLE], running, ownsPid: true }
  const exited = new Promise((resolve) => child.once('exit', resolve))
  void exited.then(surveySoon)
  add(tree)

  /** Resolves to whether the tree has ended. */
  async function end(name: NodeJS.Signals, graceMs: number): Promise<boolean> {
    await surveySoon()
    if (!signal(tree, name)) return true
    const deadline = performance.now() + graceMs
    await within(exited, systemClock, graceMs)
    for (let ms = 2; ; ms = Math.min(ms * 2, MAX_POLL_MS)) {
      await surveySoon()
      // SIGKILL is repeated for whatever was forked in the meantime.
      if (!signal(tree, name === 'SIGKILL' ? name : 0)) return true
      if (performance.now() >= deadline) return false
      await delay(ms)
    }
  }

  async function kill() {
    await end('SIGKILL', KILL_GRACE_MS)
    remove(tree)
  }

  async function stop() {
    const graceMs = termGraceMs
    if (child.stdin && running()) {
      survey(true)
      child.stdin.end()
      await within(exited, systemClock, STDIN_GRACE_MS)
    }
    if (await end('SIGTERM', graceMs)) remove(tree)
    else await kill()
  }

  return { stop, kill }
}
