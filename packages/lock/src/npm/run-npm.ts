import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { readText } from '@mcpmoor/store'
import { foldersUpward } from '@mcpmoor/store/internal'
import { type Job, lastWords, runProgram } from '../run-program.ts'
import { besideRunner, managerEnv, type Target } from '../target.ts'
import { packagesFolder } from './installed.ts'

/** Some versions of npm prepare a git dependency despite `--ignore-scripts`, so they get no git and no shell either. */
export const NO_PROGRAM = 'mcpmoor-runs-no-git'
export const NO_SCRIPTS = ['--ignore-scripts', `--script-shell=${NO_PROGRAM}`]
/** Whatever the user's settings say of these, the result has to be one tree in this folder. */
const OPTIONS = [
  ...['--global=false', '--workspaces=false', '--dry-run=false', '--package-lock=true', '--lockfile-version=3'],
  ...['--install-strategy=hoisted', '--include=optional', '--include=peer', '--bin-links=true', `--git=${NO_PROGRAM}`],
  ...['--audit=false', '--fund=false', '--update-notifier=false', '--color=false', '--loglevel=error'],
]
const REGISTRY_LINE =
  /^\s*(?:(?:@[\w.-]+:)?registry|\/\/\S+|ignore-scripts|legacy-peer-deps|before|min-release-age)\s*=/

/** A new folder for npm to work in. */
export function newFolder({ plan }: Target): string {
  mkdirSync(packagesFolder(plan), { recursive: true, mode: 0o700 })
  return mkdtempSync(path.join(packagesFolder(plan), 'npm-'))
}

export function npmJob(target: Target, cwd: string, args: string[]): Job {
  const { request } = target.line
  const own = 'npmOptions' in request ? request.npmOptions : []
  const command = besideRunner(target, /^np[mx](?:\.cmd)?$/i, 'npm')
  return { command, args: [...own, ...args, ...OPTIONS], cwd, env: managerEnv(target) }
}

/** The folder whose `.npmrc` and `node_modules` count for npx. A user's own server does not depend on where they are. */
export function projectOf({ server, launch }: Target): string | undefined {
  if (server.scope !== 'project' && server.scope !== 'local' && !server.file?.endsWith('.mcp.json')) return undefined
  const isProject = (folder: string) => readText(path.join(folder, 'package.json')).text !== undefined
  return foldersUpward(launch.cwd).find(isProject) ?? launch.cwd
}

/** Runs npm with the user's settings and the project's registries, and gives what it printed. */
export async function runNpm(target: Target, cwd: string, args: string[]): Promise<string> {
  const project = projectOf(target)
  const { text = '' } = project ? readText(path.join(project, '.npmrc')) : {}
  const settings = path.join(cwd, '.npmrc')
  const lines = text.split(/[\r\n]/).filter((line) => REGISTRY_LINE.test(line))
  writeFileSync(settings, lines.join('\n'), { mode: 0o600 })
  const { code, stdout, stderr } = await runProgram(npmJob(target, cwd, args), target).finally(() =>
    rmSync(settings, { force: true }),
  )
  if (code === 0) return stdout
  throw npmFailure(target, stderr || stdout)
}

export function npmFailure(target: Target, output: string): McpmoorError {
  const server = target.server.name
  const said = output
    .split('\n')
    .filter((line) => !/complete log of this run|^npm (?:error|ERR!)\s*$/.test(line))
    .map((line) => line.replace(/^npm (?:error|ERR!) /, ''))
  const words = lastWords(said.join('\n'), target)
  if (!output.includes('EINTEGRITY')) return new McpmoorError('connection-failed', `npm failed: ${words}`, { server })
  return new McpmoorError('blocked', `a package failed its integrity check, so nothing was installed: ${words}`, {
    server,
    hint: 'the registry gave other bytes than were published or locked; find out why before you go on',
  })
}
