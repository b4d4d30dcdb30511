import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import type { SandboxSettings } from '@mcpmoor/config'
import { McpmoorError, oneLine, withAdvice } from '@mcpmoor/diagnostics'
import { isCredentialLike } from '@mcpmoor/env'
import { ignore } from '@mcpmoor/protocol/internal'
import { locate } from '@mcpmoor/store'
import { isInside } from '@mcpmoor/store/internal'
import { treeOptions, watchTree } from '@mcpmoor/transports/internal'
import { type Command, confine } from './confine.ts'
import { explainDenial } from './denials.ts'
import type { Env } from './files/paths.ts'
import { unavailable } from './platform.ts'

/** This much of the end of the output is kept. */
const MAX_OUTPUT = 64 * 1024
const PROBE_MS = 20_000

export interface RunOptions extends SandboxSettings {
  /** Ends the program and all that it started. */
  signal?: AbortSignal
  /** Says where the user's home and credentials are, if the command's own environment does not. */
  userEnv?: Env
}

/**
 * Runs a command in a sandbox, with a HOME that is thrown away and no credential-like variable. `allowWrite` may name a
 * folder in mcpmoor's own state or cache. The output has both streams, and a line for each denial.
 */
export async function runConfined(
  command: Command,
  { signal, userEnv = command.env, ...settings }: RunOptions = {},
): Promise<{ code: number | null; output: string }> {
  const folders = locate({ env: userEnv })
  const own = settings.allowWrite?.filter((folder) =>
    [folders.state, folders.cache].some((ours) => isInside(ours, path.dirname(folder))),
  )
  const env = Object.fromEntries(Object.entries(command.env).filter(([name]) => !isCredentialLike(name)))
  let output = ''
  const add = (text: string) => void (output = (output + text).slice(-MAX_OUTPUT))
  const home = mkdtempSync(path.join(tmpdir(), 'mcpmoor-home-'))
  let close: () => void = ignore
  try {
    const sandbox = await confine(
      { ...command, env, ownEnv: {} },
      { settings, home, own, userEnv, folders },
      (denial) => {
        const explained = explainDenial(denial, settings)
        add(`mcpmoor: ${withAdvice(explained.message, explained)}\n`)
      },
    )
    close = () => sandbox.close()
    const { target } = sandbox
    const options = treeOptions(target.env)
    const child = spawn(target.command, target.args, {
      ...options,
      cwd: target.cwd,
      stdio: ['ignore', 'pipe', 'pipe', target.ipc ? 'ipc' : 'ignore'],
    })
    await once(child, 'spawn')
    target.ipc?.(child)
    const tree = watchTree(child, options)
    const pipes = [child.stdout, child.stderr].flatMap((pipe) =>
      pipe ? once(pipe.setEncoding('utf8').on('data', add), 'close') : [],
    )
    await once(child, 'exit', { signal }).catch(ignore)
    await tree.kill()
    await Promise.all(pipes)
    const hint = !signal?.aborted && sandbox.setupHint()
    if (hint) throw unavailable(oneLine(output.trim()), hint)
    return { code: child.exitCode, output }
  } finally {
    close()
    await rm(home, { recursive: true, force: true }).catch(ignore)
  }
}

/** Why no sandbox can be had here, and what to install; `undefined` if one can. It finds out by making one. */
export async function sandboxProblem(env: Env): Promise<{ message: string; hint: string | undefined } | undefined> {
  try {
    const command = { command: process.execPath, args: ['--version'], env, cwd: '/' }
    const { code, output } = await runConfined(command, { allowedDomains: [], signal: AbortSignal.timeout(PROBE_MS) })
    if (code !== 0)
      throw unavailable(
        oneLine(output.trim()) || 'Node did not run in one',
        'update the system and its sandbox program',
      )
    return undefined
  } catch (error) {
    if (!(error instanceof McpmoorError)) throw error
    return { message: error.message, hint: error.hint }
  }
}
