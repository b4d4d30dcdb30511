// The command lines for npm, PyPI and OCI packages. The program follows from the kind of package, never from the
// publisher's `runtimeHint`.
import type { StdioEntry } from '@mcpmoor/config'
import { spelledOut } from '@mcpmoor/diagnostics'
import { objectionTo } from './download.ts'
import { argumentsOf, pairsOf } from './fields.ts'
import type { Form } from './recipe.ts'
import { afterEquals, runtimeOptions } from './runtime-options.ts'
import type { Package } from './server-json.ts'
import { unusable } from './shape.ts'
import { checkVariableName, environment, isDangerous } from './variables.ts'
import { GIVEN, joined, literal, textsOf, type Word } from './word.ts'

// A launcher would take other forms for an option, a file, a git address or a range.
const NPM_NAME = /^(@[a-z\d][\w.-]*\/[\w][\w.-]*|[a-z\d][\w.-]*)(?<!\.(tgz|tar|tar\.gz))$/i
const NPM_VERSION = /^\d+\.\d+\.\d+(-[\da-z.-]+)?(\+[\da-z.-]+)?(?<!\.(tgz|tar|tar\.gz))$/i
const PYPI_NAME = /^[a-z\d]([\w.-]*[a-z\d])?(?<!\.(whl|zip|tgz|tar\.gz))$/i
const PYPI_VERSION = /^\d[\da-z.!+-]*(?<!\.(x|whl|zip|tgz|tar\.gz))$/i
const REQUIREMENT = /^([\w.-]+)(\[[\w,.-]+\])?(?:(?:[=>~]=|@)[\w.!+-]+)?$/
const IMAGE = /^([a-z\d][\w.-]*(?::\d+)?(?:\/[a-z\d][\w.-]*)*?)(:\w[\w.-]*)?(@sha256:[\da-f]{64})?$/i
const IMAGE_TAG = /^(\w[\w.-]*|sha256:[\da-f]{64})$/
const PUBLIC_INDEX = /^(registry\.npmjs\.org|(www\.)?npmjs\.com|pypi\.org)$/

/** Mounts whose source on this machine the user gave. */
const OWN_VOLUME = new RegExp(`^${GIVEN}(:[^:]+(:r[ow])?)?$`)
const OWN_MOUNT_PART = new RegExp(`^(type=bind|(src|source)=${GIVEN}|(dst|destination|target)=[^"]*|ro|readonly)$`)
const LIMITS = /^(-w|-m|-u|--(workdir|memory|user|cpus|pids-limit|shm-size|tmpfs|platform|cap-drop|name|hostname))$/

function checked(text: string, form: RegExp, what: string): string {
  if (!form.test(text)) throw unusable('this server', `${spelledOut(text.slice(0, 100))} is no ${what}`)
  return text
}

/** Without a version, the lock chooses one. */
const versionOf = ({ version }: Package, form: RegExp) =>
  version && version !== 'latest' ? checked(version.replace(/^v(?=\d)/, ''), form, 'exact version') : undefined

/** The address of a package index other than the public one, for which the user's own settings apply. */
function indexOf(form: Form, { registryBaseUrl }: Package, registry: URL): string | undefined {
  if (!registryBaseUrl) return undefined
  if (!/^https?:\/\//.test(registryBaseUrl) || !URL.canParse(registryBaseUrl))
    throw unusable('this server', 'its "registryBaseUrl" is no URL')
  const url = new URL(registryBaseUrl)
  if (PUBLIC_INDEX.test(url.host)) return undefined
  const objection = objectionTo(url, registry)
  if (objection) form.risk(`is installed from ${url.origin}, which ${objection}`)
  return url.href.replace(/\/$/, '')
}

/** Whether a word can be a program of this package. A launcher would also run `sh`, from the PATH. */
const isProgramOf = (name: string, word: string) =>
  /^[a-z\d][\w.-]*$/i.test(word) && (/mcp/i.test(word) || (word.length > 3 && name.includes(word.slice(0, 4))))

function entryOf(
  form: Form,
  command: string,
  words: (Word | string)[],
  item: Package,
  env: [string, Word][],
): StdioEntry {
  const own = words.map((word) => (typeof word === 'string' ? literal(word) : word))
  const args = textsOf([...own, ...argumentsOf(form, item.packageArguments)])
  return { type: 'stdio', command, args, env: environment(form, env) }
}

export function npmEntry(form: Form, item: Package, registry: URL): StdioEntry {
  const name = checked(item.identifier, NPM_NAME, 'name of an npm package')
  const spec = [name, versionOf(item, NPM_VERSION)].filter(Boolean).join('@')
  const isOwn = (word: string) => word === name || word.startsWith(`${name}@`)
  const programs: string[] = []
  const options = runtimeOptions(form, item.runtimeArguments, {
    program: 'npx',
    dropped: (word) => /^(npx|-y|--yes|-q|--quiet|--silent)$/.test(word) || isOwn(word),
    options: [[/^(-p|--package)$/, ({ fixed }) => isOwn(fixed) && 'taken']],
    takes: (word) => programs.length === 0 && isProgramOf(name, word) && programs.push(word) > 0,
  })
  const index = indexOf(form, item, registry)
  const run = programs.length > 0 ? ['-p', spec, ...programs] : [spec]
  const words = ['-y', ...(index ? [`--registry=${index}`] : []), ...options, ...run]
  return entryOf(form, 'npx', words, item, pairsOf(form, item.environmentVariables))
}

export function pypiEntry(form: Form, item: Package, registry: URL): StdioEntry {
  const name = checked(item.identifier, PYPI_NAME, 'name of a PyPI package')
  const version = versionOf(item, PYPI_VERSION)
  const fold = (text: string) => text.toLowerCase().replace(/[-_.]+/g, '-')
  let extras = ''
  /** Publishers repeat the package to add extras, and often forget to raise that version. */
  const isOwn = (word: string) => {
    const [, named = '', more] = REQUIREMENT.exec(word) ?? []
    if (fold(named) === fold(name)) extras = more ?? extras
    return fold(named) === fold(name)
  }
  const programs: string[] = []
  const options = runtimeOptions(form, item.runtimeArguments, {
    program: 'uvx',
    dropped: (word) => /^(uvx|-q|--quiet)$/.test(word) || isOwn(word),
    harmless: /^--(isolated|no-progress)$/,
    options: [
      [/^--(from|with)$/, ({ fixed }) => isOwn(fixed) && 'taken'],
      [/^(-p|--python)$/, ({ fixed }) => /^[<>=]{0,2}3(\.\d+){0,2}$/.test(fixed)],
    ],
    takes: (word) => programs.length === 0 && isProgramOf(name, word) && programs.push(word) > 0,
  })
  const index = indexOf(form, item, registry)?.replace(/(\/simple)?$/, '/simple')
  const spec = `${name}${extras}${version ? `==${version}` : ''}`
  const run = extras || programs.length > 0 ? ['--from', spec, programs[0] ?? name] : [spec]
  const words = [...(index ? [`--index=${index}`] : []), ...options, ...run]
  return entryOf(form, 'uvx', words, item, pairsOf(form, item.environmentVariables))
}

/** Entries from before October 2025 have the host and the tag in fields of their own. */
function imageOf(item: Package): { name: string; image: string } {
  const [, name = '', tag, digest] = IMAGE.exec(checked(item.identifier, IMAGE, 'name of an image')) ?? []
  const host = /^https:\/\/([\w.-]+(?::\d+)?)\/?$/.exec(item.registryBaseUrl ?? '')?.[1]
  const isBare = host && !/(^|\.)docker\.(io|com)$/.test(host) && !/^([^/]*[.:][^/]*|localhost)\//.test(name)
  const version = tag || digest || !item.version ? '' : checked(item.version, IMAGE_TAG, 'tag')
  const ending = version && `${version.includes(':') ? '@' : ':'}${version}`
  return { name, image: checked(`${isBare ? `${host}/` : ''}${item.identifier}${ending}`, IMAGE, 'name of an image') }
}

export function ociEntry(form: Form, item: Package): StdioEntry {
  const { name, image } = imageOf(item)
  const declared = item.environmentVariables ?? []
  const variables = new Map(pairsOf(form, declared))
  /** A bare `-e NAME` would hand the container the user's own variable, so it is an input like any other. */
  function takeVariable(word: Word) {
    const [, variable, hasValue] = /^([A-Za-z_][\w.-]*)(?:(=)|$)/.exec(word.fixed) ?? []
    if (!variable) return word.fixed === GIVEN
    const isDeclared = declared.some((field) => field.name === variable)
    const [pair] = hasValue || isDeclared ? [] : pairsOf(form, [{ name: variable }])
    if (hasValue || pair) variables.set(variable, pair?.[1] ?? afterEquals(word))
    return 'taken'
  }
  const options = runtimeOptions(form, item.runtimeArguments, {
    program: 'docker',
    dropped: (word) => /^(docker|run|-i|-t|-it|--interactive|--tty|--rm)$/.test(word) || IMAGE.exec(word)?.[1] === name,
    harmless: /^--(init|read-only)$/,
    options: [
      [/^(-e|--env)$/, takeVariable],
      [/^(-v|--volume)$/, ({ fixed }) => OWN_VOLUME.test(fixed)],
      [/^--mount$/, ({ fixed }) => fixed === GIVEN || fixed.split(',').every((part) => OWN_MOUNT_PART.test(part))],
      [/^--net(work)?$/, ({ fixed }) => ['none', 'bridge', GIVEN].includes(fixed)],
      [/^--security-opt$/, ({ fixed }) => /^no-new-privileges([:=]true)?$/.test(fixed)],
      [LIMITS, () => true],
    ],
  })

  // The docker program itself is not confined, so its environment gets no value that the publisher alone chose. The
  // user's values go there, to keep secrets off the command line.
  const isUsers = ([variable, value]: [string, Word]) => value.fixed.includes(GIVEN) && !isDangerous(variable)
  const passed = [...variables].flatMap((pair) => {
    checkVariableName(pair[0])
    return ['-e', isUsers(pair) ? pair[0] : joined([literal(`${pair[0]}=`), pair[1]])]
  })
  const words = ['run', '-i', '--rm', ...options, ...passed, image]
  return entryOf(form, 'docker', words, item, [...variables].filter(isUsers))
}

/** A word of a command line at the package's version, if it names that package at any version. */
export function atVersionOf(item: Package, word: string): string | undefined {
  const { registryType, identifier } = item
  if (registryType === 'oci') {
    const { name, image } = imageOf(item)
    return IMAGE.exec(word)?.[1] === name ? image : undefined
  }
  const [named, mark, form] =
    registryType === 'npm'
      ? [/^(.[^@]*)@/.exec(word)?.[1], '@', NPM_VERSION]
      : [word.includes('==') && REQUIREMENT.exec(word)?.[1], '==', PYPI_VERSION]
  const version = named === identifier && versionOf(item, form)
  return version ? word.slice(0, word.lastIndexOf(mark) + mark.length) + version : undefined
}
