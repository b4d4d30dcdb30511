import { readOptions } from './options.ts'

export interface ImageRequest {
  type: 'oci'
  /** One image, as the entry names it. */
  requested: string[]
  /** The image without its tag. */
  repository: string
  /** The digest, if the entry names one. */
  exact: string | undefined
  /** The options before `run`, which choose the engine, and those that choose among an image's platforms. */
  engineOptions: string[]
  pullOptions: string[]
  /** How many words at the end of the command line `argsAt` replaces. */
  length: number
  argsAt(digest: string): string[]
  problem?: undefined
}

const IMAGE = /^((?:[\w.-]+(?::\d+)?\/)?[a-z0-9][\w./-]*)(?::\w[\w.-]*)?(?:@(sha256:[0-9a-f]{64}))?$/
const ENGINE_SWITCHES = /^--(?:debug|tls|tlsverify|remote|syslog)$/
/** The options of `docker run` and `podman run` that take no value. */
const SWITCHES =
  /^--(?:rm|rmi|interactive|tty|detach|init|privileged|quiet|publish-all|read-only(?:-tmpfs)?|sig-proxy|oom-kill-disable|no-\w+|disable-content-trust|use-api-socket|replace|env-host|http-proxy|tls-verify|unsetenv-all|passwd)$/

/** Reads the arguments of `docker`. It gives nothing unless they run an image. */
export function readDockerRun(words: string[]) {
  const engine = readOptions(words, (name) => !ENGINE_SWITCHES.test(name), 'Hcl').end
  const verb = words[engine] === 'container' ? engine + 1 : engine
  if (words[verb] !== 'run') return undefined
  const { options, end } = readOptions(words.slice(verb + 1), (name) => !SWITCHES.test(name), 'acehlmpuvw')
  const [image = '', ...args] = words.slice(verb + 1 + end)
  const [, repository, exact] = IMAGE.exec(image) ?? []
  if (!repository) return { type: 'oci' as const, requested: [], problem: 'its command line names no image' }
  return {
    type: 'oci',
    requested: [image.replace(/:latest$/, '')],
    repository,
    exact,
    engineOptions: words.slice(0, engine),
    pullOptions: options.filter(({ name }) => name === '--platform').flatMap(({ words }) => words),
    length: args.length + 1,
    argsAt: (digest) => [`${repository}@${exact ?? digest}`, ...args],
  } satisfies ImageRequest
}
