import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as delay } from 'node:timers/promises'

/** Whether a process runs. A zombie, which only waits to be reaped, does not. */
export function isAlive(pid) {
  if (!(Number(pid) > 0)) throw new Error(`not a process id: ${pid}`)
  try {
    process.kill(Number(pid), 0)
    if (process.platform === 'linux') return !/\) [ZX] [^)]*$/.test(readFileSync(`/proc/${Number(pid)}/stat`, 'utf8'))
    if (process.platform === 'win32') return true
    return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(Number(pid))], { encoding: 'utf8' }).stdout)
  } catch {
    return false
  }
}

/** The process ids in a pidfile, one for each start. */
export function readPids(file) {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean).map(Number) : []
}

/** Polls until `check` gives something truthy, and returns that. */
export async function until(check, timeoutMs = 20_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await delay(10)) {
    const value = await check()
    if (value) return value
  }
  throw new Error(`still waiting after ${timeoutMs} ms for ${check}`)
}

/** Ends a child of ours, and waits until it is gone. */
export async function stop(child, signal = 'SIGTERM') {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return
  const force = setTimeout(() => child.kill('SIGKILL'), 8000)
  child.kill(signal)
  await once(child, 'exit')
  clearTimeout(force)
}

/** Runs a Node program that prints `listening URL`, and gives `{ url, child, pid, close }`. */
export function startListener(args, env = {}) {
  const child = spawn(process.execPath, args, { env: { PATH: process.env.PATH, ...env } })
  let stderr = ''
  child.stderr.on('data', (chunk) => (stderr = (stderr + chunk).slice(-4000)))
  return new Promise((resolve, reject) => {
    child.on('close', () => reject(new Error(`the server ended before it listened: ${stderr}`)))
    createInterface(child.stdout).on('line', (line) => {
      const url = /^listening (http\S+|ws\S+)$/.exec(line)?.[1]
      if (url) resolve({ url, child, pid: child.pid, close: () => stop(child, 'SIGKILL') })
    })
  })
}
