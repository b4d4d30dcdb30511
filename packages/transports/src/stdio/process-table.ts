import { attempt } from '@mcpmoor/diagnostics'
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

/** Every child gets this variable and passes it on, which shows whose a process is after its parent has gone. */
export const TAG_VARIABLE = 'MCPMOOR_TREE'
/** The tag of a process that is meant to outlive whoever started it. */
export const NO_TREE = 'none'

export interface ProcessRow {
  pid: number
  /** The pid with the time of its start, so that a later process with the same pid has another. */
  id: string
  parent: number
  /** Where `ps` is the source, the process group. */
  session: number
  tag?: string
}

const TAG = new RegExp(`(?:^|[\\0 ])${TAG_VARIABLE}=([\\w.]+)`)
const isDead = (state = 'Z') => /^[ZX]/.test(state)

function readProc(pid: string, file: string): string {
  return attempt(() => readFileSync(`/proc/${pid}/${file}`, 'latin1')) ?? ''
}

/** See proc_pid_stat(5). The program's name, in brackets, may hold any character. */
function readStat(name: string) {
  const stat = readProc(name, 'stat')
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 20)
  const [state, parent, , session] = fields
  return { pid: parseInt(stat), state, parent: Number(parent), session: Number(session), start: Number(fields[19]) }
}

let self: ReturnType<typeof readStat> | undefined
/** For each process of the last listing, whether it is young enough to descend from this one. */
let listed = new Map<string, boolean>()
let listedAt = 0
/** After this long, a pid of that listing may belong to a new process. */
const LISTING_SECONDS = 1

function fromProc(only?: (pid: number) => boolean): ProcessRow[] | 'unchanged' | undefined {
  self ??= readStat('self')
  // A /proc of another pid namespace would name other processes.
  if (self.pid !== process.pid) return undefined
  const before = process.uptime() - listedAt < LISTING_SECONDS ? listed : new Map<string, boolean>()
  listedAt = process.uptime()
  const names = readdirSync('/proc').filter((name) => /^\d/.test(name))
  listed = new Map(names.map((name) => [name, before.get(name) ?? true]))
  if (only && names.every((name) => before.has(name))) return 'unchanged'
  const rows: ProcessRow[] = []
  for (const name of names) {
    if (!listed.get(name) || (only && before.has(name) && !only(Number(name)))) continue
    const { pid, state, parent, session, start } = readStat(name)
    if (start < self.start || pid === self.pid) listed.set(name, false)
    else if (pid && !isDead(state)) {
      rows.push({ pid, id: `${pid}@${start}`, parent, session, tag: TAG.exec(readProc(name, 'environ'))?.[1] })
    }
  }
  return rows
}

function fromPs(): ProcessRow[] {
  const columns = ['pid=', 'state=', 'ppid=', 'pgid=', 'lstart=', 'command='].flatMap((column) => ['-o', column])
  // On macOS, -E adds the environment to the command.
  const flags = process.platform === 'darwin' ? '-AwwE' : '-A'
  const { stdout } = spawnSync('/bin/ps', [flags, ...columns], { encoding: 'latin1', env: {}, maxBuffer: Infinity })
  return stdout.split('\n').flatMap((line) => {
    const [pid, state, parent, group, , , , time] = line.trim().split(/\s+/, 8)
    if (!Number(pid) || isDead(state)) return []
    const tag = TAG.exec(line)?.[1]
    return { pid: Number(pid), id: `${pid}@${time}`, parent: Number(parent), session: Number(group), tag }
  })
}

/**
 * The running processes of a POSIX system that may descend from this one; `undefined` where they cannot be listed.
 * With `only`, Linux is asked just about those and about processes that are new since the last call, if there are any.
 */
export function processTable(only?: (pid: number) => boolean): ProcessRow[] | 'unchanged' | undefined {
  return attempt(() => (process.platform === 'linux' ? fromProc(only) : fromPs()))
}

/** The rows that `isMember` picks, their children, and the sessions that they lead, which nothing joins from outside. */
export function withDescendants(table: ProcessRow[], isMember: (row: ProcessRow) => boolean): ProcessRow[] {
  const rows = table.filter((row) => row.tag !== NO_TREE)
  const members = new Set(rows.filter(isMember))
  for (const { pid } of members) {
    for (const row of rows) if (row.parent === pid || row.session === pid) members.add(row)
  }
  return [...members]
}
