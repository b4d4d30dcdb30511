import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'

export interface ProcessRow {
  pid: number
  parent: number
  group: number
}

/** Each line is `pid state parent group`. */
function fromProc(): string[] {
  return readdirSync('/proc').flatMap((name) => {
    if (!/^\d/.test(name)) return []
    try {
      const stat = readFileSync(`/proc/${name}/stat`, 'utf8')
      // The program's name, in brackets, may hold any character.
      return name + stat.slice(stat.lastIndexOf(')') + 1)
    } catch {
      return []
    }
  })
}

function fromPs(): string[] {
  const columns = ['pid=', 'state=', 'ppid=', 'pgid='].flatMap((column) => ['-o', column])
  return spawnSync('/bin/ps', ['-A', ...columns], { encoding: 'utf8' }).stdout.split('\n')
}

let recent: ProcessRow[] | undefined

/**
 * The running processes of a POSIX system, without zombies; `undefined` where they cannot be listed.
 * Servers that are closed together share one reading.
 */
export function processTable(): ProcessRow[] | undefined {
  if (recent) return recent
  try {
    recent = (process.platform === 'linux' ? fromProc() : fromPs()).flatMap((line) => {
      const [pid, state = 'Z', parent, group] = line.trim().split(/\s+/, 4)
      return /^[ZX]/.test(state) ? [] : { pid: Number(pid), parent: Number(parent), group: Number(group) }
    })
  } catch {
    return undefined
  }
  process.nextTick(() => (recent = undefined))
  return recent
}
