import { sandbox } from '@mcpmoor/testkit/bare'
import { spawn, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { endFamily } from './process-family.js'

const COMMAND_MS = 60_000

export const program = (name) => join(import.meta.dirname, 'programs', `${name}.js`)
export const ECHO_SERVER = { command: process.execPath, args: [program('echo-server')] }

/** A temporary home with a clean environment, where one subject's programs run, all on the Node that runs us. */
export function createStage() {
  const box = sandbox()
  const options = (env) => ({ cwd: box.project, env: { ...box.env, ...env } })
  const children = []
  const undos = []
  const clear = async () => {
    undos.splice(0).forEach((undo) => undo())
    await Promise.all(children.splice(0).map(endFamily))
  }
  return {
    ...box,
    /** Runs a program to its end, and gives what it printed. */
    run(args) {
      const settings = { ...options(), encoding: 'utf8', timeout: COMMAND_MS }
      const { status, stdout, stderr } = spawnSync(process.execPath, args, settings)
      if (status !== 0) throw new Error(`${args.slice(1).join(' ')} exited with ${status}: ${stderr.slice(-500)}`)
      return stdout + stderr
    },
    start(args, env) {
      children.push(spawn(process.execPath, args, { ...options(env), stdio: ['pipe', 'pipe', 'ignore'] }))
      return children.at(-1)
    },
    onClear: (undo) => undos.push(undo),
    /** Ends all that was started. The home stays, as a user's does between runs. */
    clear,
    close: () => clear().finally(box.close),
  }
}

/** The first loopback URL that a child prints. The rest of its output is dropped unread. */
export function printedUrl(child) {
  return new Promise((resolve, reject) => {
    let output = ''
    child.on('exit', () => reject(new Error(`the process ended before it listened: ${output.slice(-500)}`)))
    child.stdout.on('data', function look(chunk) {
      const url = /(?:listening|Serving on) (http:\/\/127\.0\.0\.1:\S+)\n/.exec((output += chunk))?.[1]
      if (!url) return
      child.stdout.off('data', look).resume()
      resolve(url)
    })
  })
}
