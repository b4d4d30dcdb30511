import { type Option, readOptions } from './options.ts'

export interface PythonRequest {
  type: 'pypi'
  /** One requirement, such as `name[extra]>=1.2`. */
  requested: string[]
  name: string
  /** The version, if the entry names just one. */
  exact: string | undefined
  /** What `uv pip compile` needs to choose as `uvx` does: its options, and the requirements of `--with`. */
  resolving: { options: Option[]; requirements: string[] }
  /** How many words at the end of the command line `argsAt` replaces. */
  length: number
  argsAt(version: string): string[]
  problem?: undefined
}

const REQUIREMENT = /^([A-Za-z0-9][\w.-]*) *(\[[\w., -]*\])? *(?:@ *(latest|\d[\w.!+-]*)|([<>=!~][\w.!+*,<>=~ -]*))?$/
const WITHOUT_VALUE =
  /^--(?:no-(?!(?:build|binary|sources|build-isolation)-package$).*|isolated|quiet|verbose|offline|refresh|reinstall|upgrade|native-tls|system-certs|managed-python|compile-bytecode|lfs|preview|pre)$/
const RESOLVING =
  /^-[ipcf]$|^--(?:(?:default-|extra-|no-)?index(?:-url|-strategy)?|find-links|python|pre|prerelease|resolution|exclude-newer|constraints?|overrides?|native-tls|system-certs|keyring-provider|allow-insecure-host|no-config)$/

/** Reads the arguments of `uvx` or `uv tool run`. */
export function readUvx(words: string[]) {
  const { options, end } = readOptions(words, (name) => !WITHOUT_VALUE.test(name), 'wipcfbPC')
  const [first = '', ...args] = words.slice(end)
  const from = options.findLast(({ name }) => name === '--from')
  const [, name, extras = '', at, range = ''] = REQUIREMENT.exec(from?.value ?? first) ?? []
  if (!name || /\.(?:whl|py|zip|gz)$/.test(name) || /^(?:python|pypy)[\d.]*$/.test(name))
    return { type: 'pypi' as const, requested: [], problem: 'it comes from a path, a URL or git' }

  const wanted = (at && at !== 'latest' ? `==${at}` : range).replaceAll(' ', '')
  const exact = /^==(\d[\w.!+-]*)$/.exec(wanted)?.[1]
  const kept = options.filter((option) => option.name !== '--from').flatMap(({ words }) => words)
  return {
    type: 'pypi',
    requested: [name + extras + wanted],
    name,
    exact,
    resolving: {
      options: options.filter(({ name }) => RESOLVING.test(name)),
      requirements: options.flatMap(({ name, value }) => ((name === '--with' || name === '-w') && value) || []),
    },
    length: words.length,
    // The entry's own range stays, so that uv refuses a locked version outside it.
    argsAt: (version) => {
      const pinned = [...new Set([wanted, `==${version}`])].filter(Boolean).join()
      return [...kept, '--from', name + extras + pinned, from ? first : name, ...args]
    },
  } satisfies PythonRequest
}
