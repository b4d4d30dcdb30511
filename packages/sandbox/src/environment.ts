import { existsSync, mkdirSync, symlinkSync } from 'node:fs'
import path from 'node:path'
import { isInside, isProgram } from '@mcpmoor/store/internal'
import { type Env, realLocation, textOf } from './files/paths.ts'

/** These name the user's own folders and desktop, which the program cannot use. Without them it turns to HOME. */
const OF_THE_USER =
  /^(XDG_\w+_HOME|XDG_RUNTIME_DIR|(WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_\w+|CARGO_HOME|(UV|PIP)_CACHE_DIR|UV_(TOOL|PYTHON_INSTALL)_DIR|NODE_COMPILE_CACHE|npm_config_(cache|userconfig|(https?_|no)?proxy)|(https?|all|no)_proxy)$/i
const MEMORY_SERVER = /server-memory\b/
const LOCAL = 'localhost,127.0.0.1,::1'

/** The path of a program, as a shell would find it, but never through a relative folder of the PATH. */
export function findProgram(name: string, searchPath = ''): string | undefined {
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder))
  return folders.map((folder) => path.join(folder, name)).find(isProgram)
}

/** `~/.npmrc` is hidden for its tokens, and `npx` must still ask the registries that it names. */
export function npmRegistries(userHome: string, env: Env): Record<string, string> {
  const lines = textOf(path.join(userHome, '.npmrc')).matchAll(
    /^\s*((?:@[\w.-]+:)?registry)\s*=\s*"?(https?:\/\/[^\s"@$]+)"?\s*$/gm,
  )
  const given = Object.keys(env).map((name) => name.toLowerCase())
  const variables = [...lines].map(([, key, url = '']) => [`npm_config_${key}`, url] as const)
  return Object.fromEntries(variables.filter(([name]) => !given.includes(name)))
}

export interface Places {
  userHome: string
  home: string
  temporary: string
  proxyPort: number
}

/** The environment inside the sandbox. What the entry sets itself, in `ownEnv`, stays as it is. */
export function confinedEnvironment(
  {
    command,
    args,
    env,
    ownEnv = {},
  }: { command: string; args: readonly string[]; env: Env; ownEnv?: Record<string, string> },
  { userHome, home, temporary, proxyPort }: Places,
): Record<string, string> {
  const kept = Object.entries(env).flatMap(([name, value]) =>
    value === undefined || OF_THE_USER.test(name) ? [] : [[name, value] as const],
  )
  const proxy = `http://127.0.0.1:${proxyPort}`
  return {
    // By default that server writes beside its own code.
    ...(MEMORY_SERVER.test([command, ...args].join(' ')) && { MEMORY_FILE_PATH: path.join(home, 'memory.jsonl') }),
    // `uv run` would make its environment inside the project.
    ...(path.basename(command) === 'uv' && { UV_PROJECT_ENVIRONMENT: path.join(home, 'venv') }),
    ...npmRegistries(userHome, env),
    ...Object.fromEntries(kept),
    ...{ HOME: home, TMPDIR: temporary, TMP: temporary, TEMP: temporary, NODE_USE_ENV_PROXY: '1' },
    ...ownEnv,
    ...{
      HTTP_PROXY: proxy,
      HTTPS_PROXY: proxy,
      http_proxy: proxy,
      https_proxy: proxy,
      NO_PROXY: LOCAL,
      no_proxy: LOCAL,
    },
  }
}

/** Makes `~/x` lead to the user's own `x`, for each of these paths that lies in the user's home. */
export function linkIntoHome(home: string, userHome: string, files: string[]): void {
  for (const file of files.filter((one) => isInside(userHome, one) && one !== userHome && existsSync(one)).sort()) {
    const link = path.join(home, path.relative(userHome, file))
    // The program can put links of its own here.
    if (realLocation(link) !== link) continue
    try {
      mkdirSync(path.dirname(link), { recursive: true })
      symlinkSync(file, link)
    } catch {
      // It has something of its own by that name.
    }
  }
}
