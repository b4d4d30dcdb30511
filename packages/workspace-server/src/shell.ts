import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { stat } from 'node:fs/promises'
import { OWN_SECRETS } from '@mcpmoor/env'
import { systemClock } from '@mcpmoor/protocol'
import { within } from '@mcpmoor/protocol/internal'
import { treeOptions, watchTree } from '@mcpmoor/transports/internal'
import * as z from 'zod/mini'
import { invalidArguments } from './access.ts'
import { CHANGES, count, defineTool, text } from './workspace-tool.ts'

const DEFAULT_TIMEOUT_MS = 120_000
const MAX_TIMEOUT_MS = 600_000

/** Kept of the start of the output, and as much again of its end. */
const KEPT_CHARACTERS = 250_000

/** How long the last output is awaited from pipes that a process outside the tree still holds. */
const LAST_OUTPUT_MS = 500

export const shell = defineTool(
  {
    name: 'shell',
    description:
      `Runs a command in ${process.platform === 'win32' ? 'cmd.exe' : 'sh'}, with no input, and gives its output ` +
      'and errors. Whatever it leaves running is stopped when it ends.',
    annotations: { ...CHANGES, openWorldHint: true },
    parameters: {
      command: text('The command line.'),
      cwd: z.optional(text('The folder to start in: absolute, or relative to the workspace, the default.')),
      timeout: count(`In milliseconds; ${DEFAULT_TIMEOUT_MS} by default.`, 1, MAX_TIMEOUT_MS),
    },
  },
  async ({ command, cwd: given, timeout = DEFAULT_TIMEOUT_MS }, { access, env, launcher, clock, signal }) => {
    const cwd = await access.toRun(command, given)
    if (!(await stat(cwd)).isDirectory()) invalidArguments(`${cwd} is not a folder`)
    const [program, ...words] = (await launcher?.()) ?? []
    signal.throwIfAborted()
    const passed = Object.entries(env).filter(([name]) => !OWN_SECRETS.includes(name.toUpperCase()))
    const options = treeOptions(Object.fromEntries(passed))
    const args = program ? [...words, '/bin/sh', '-c', command] : []
    const child = spawn(program ?? command, args, {
      ...options,
      shell: !program,
      cwd,
      stdio: ['ignore', 'pipe', 'pipe'],
    })
    const tree = watchTree(child, options)
    const output = boundedOutput()
    const pipes = [child.stdout, child.stderr]
    for (const pipe of pipes) pipe.setEncoding('utf8').on('data', output.add)
    const drained = new Promise((resolve) => child.once('close', resolve))

    let late: boolean
    try {
      late = (await within(once(child, 'exit', { signal }), clock, timeout)) === undefined
    } finally {
      await tree.stop()
      await within(drained, systemClock, LAST_OUTPUT_MS)
      for (const pipe of pipes) pipe.destroy()
    }

    if (!late && child.exitCode === 0) return output.text()
    const ending = child.signalCode ? `Ended by ${child.signalCode}` : `Exit code ${child.exitCode}`
    const text = `${output.text().replace(/(?<=[^\n])$/, '\n')}[${late ? `Stopped after ${timeout} ms` : ending}]`
    return { content: [{ type: 'text', text }], isError: true }
  },
)

function boundedOutput() {
  let [start, end, total] = ['', '', 0]
  return {
    add: (chunk: string) => {
      total += chunk.length
      if (start.length < KEPT_CHARACTERS) start += chunk
      else if ((end += chunk).length > 2 * KEPT_CHARACTERS) end = end.slice(-KEPT_CHARACTERS)
    },
    text() {
      const dropped = total - start.length - end.length
      return dropped > 0
        ? `${start}\n[${dropped} characters left out. Send long output to a file.]\n${end}`
        : start + end
    },
  }
}
