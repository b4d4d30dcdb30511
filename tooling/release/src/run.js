import { x } from 'tinyexec'

const COMMAND_MS = 15 * 60_000

/** Runs a program to its end and gives its stdout; a failure throws with all that it printed. */
export async function run(command, args, { cwd, env }) {
  // tinyexec adds to our own variables, so the ones that `env` leaves out have to be unset.
  const unset = env && Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]))
  const nodeOptions = { cwd, env: { ...unset, ...env }, stdio: ['ignore', 'pipe', 'pipe'] }
  const { exitCode, stdout, stderr } = await x(command, args, { nodeOptions, nodePath: false, timeout: COMMAND_MS })
  if (exitCode !== 0) throw new Error(`${command} ${args.join(' ')} exited with ${exitCode}\n${stdout}${stderr}`)
  return stdout
}
