import { isAlive, until } from '@mcpmoor/testkit/bare'
import { stop } from '@mcpmoor/testkit/processes'
import { execFileSync } from 'node:child_process'

/** A process and all that descend from it. */
function family(pid) {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,rss=,args='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  const all = [...rows.matchAll(/^ *(\d+) +(\d+) +(\d+) (.*)$/gm)].map(([, id, parent, kilobytes, command]) => ({
    id: Number(id),
    parent: Number(parent),
    kilobytes: Number(kilobytes),
    command,
  }))
  const withDescendants = (member) => [
    member,
    ...all.filter(({ parent }) => parent === member.id).flatMap(withDescendants),
  ]
  return all.filter(({ id }) => id === pid).flatMap(withDescendants)
}

/** The resident megabytes of a gateway and its helpers, without the server behind it. */
export function megabytes(/** @type {{ pid?: number }} */ { pid }) {
  const own = family(pid).filter(({ id, command }) => id === pid || !command.includes('echo-server.js'))
  return own.reduce((sum, { kilobytes }) => sum + kilobytes, 0) / 1024
}

/** Ends a child of ours, and then whatever it started and left running. */
export async function endFamily(child) {
  if (child.exitCode !== null || child.signalCode !== null) return
  const ids = family(child.pid).map(({ id }) => id)
  await stop(child)
  for (const id of ids.filter(isAlive)) {
    try {
      process.kill(id, 'SIGKILL')
    } catch (error) {
      if (error.code !== 'ESRCH') throw error
    }
  }
  await until(() => !ids.some(isAlive))
}
