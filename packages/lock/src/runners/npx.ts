import { NAME } from '../record.ts'
import { readOptions } from './options.ts'

export interface NpmRequest {
  type: 'npm'
  /** Each is `name` or `name@range`. */
  requested: string[]
  /** The program to run, if `--package` was used. Otherwise it is the package's own. */
  program: string | undefined
  args: string[]
  /** The options that bear on what npm installs. */
  npmOptions: string[]
  problem?: undefined
}

/** A name, with a version, a range or a tag. A path, a URL or a git repository does not match. */
const FROM_REGISTRY = new RegExp(`^(?!.*\\.(?:tgz|tar(?:\\.gz)?)$)${NAME}(?:@[\\w.^~<>=*|+ -]+)?$`)
const PASSED_ON = /^--(?:(?:@[\w.-]+:)?registry|before|ignore-scripts|legacy-peer-deps)$/
const WITH_VALUE = /^--(?:package|call|loglevel|cache|before|(?:@[\w.-]+:)?registry)$/
const WITHOUT_EFFECT =
  /^-[yqs]+$|^--(?:yes|y|quiet|silent|loglevel|cache|offline|prefer-(?:online|offline)|no-(?:audit|fund|progress|update-notifier))$/

/** Reads the arguments of `npx`, and of the commands of other package managers that do the same. */
export function readNpx(words: string[], runner: string) {
  const refuse = (problem: string) => ({ type: 'npm' as const, requested: [], problem })
  const { options, end } = readOptions(words, (name) => WITH_VALUE.test(name), 'pc')
  const [first, ...args] = words.slice(end)
  const packages = options.filter(({ name }) => name === '-p' || name === '--package')
  const passed = options.filter(({ name }) => PASSED_ON.test(name))
  const other = options.find((it) => !packages.includes(it) && !passed.includes(it) && !WITHOUT_EFFECT.test(it.name))
  if (other) return refuse(`${runner} is given the option ${other.name}`)
  if (first === undefined) return refuse(`${runner} is given no package`)

  // Unlike npx, `npm exec` takes the options after the package for its own, up to `--`.
  if (runner === 'npm' && words[end - 1] !== '--') {
    const stop = args.includes('--') ? args.indexOf('--') : args.length
    if (args.slice(0, stop).some((arg) => arg.startsWith('-'))) return refuse('npm is given options after the package')
    args.splice(stop, 1)
  }
  const requested = packages.length > 0 ? packages.map(({ value = '' }) => value) : [first]
  if (!requested.every((spec) => FROM_REGISTRY.test(spec))) return refuse('it comes from a path, a URL or git')
  return {
    type: 'npm',
    requested: requested.map((spec) => spec.replace(/(?<=.)@latest$/, '')),
    program: packages.length > 0 ? first : undefined,
    args,
    // One word each, so that no value can pass for an option. None may switch scripts on.
    npmOptions: passed.flatMap(({ name, value = 'true' }) => (value === 'false' ? [] : `${name}=${value}`)),
  } satisfies NpmRequest
}
