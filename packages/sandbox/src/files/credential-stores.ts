import path from 'node:path'
import { locate } from '@mcpmoor/store'
import { isInside, realPath } from '@mcpmoor/store/internal'
import { type Env, fromTop, namePattern, pathsIn, PathSet, textOf } from './paths.ts'

const REASON = 'may hold credentials'
const words = (text: string) => text.trim().split(/\s*[,\n]\s*/)

/** In the home folder, and wherever else one of that name lies. */
const ANYWHERE = words(`
  .ssh, .gnupg, .aws, .azure, .kube, .password-store, .netrc, _netrc, .git-credentials, .pgpass, .pypirc, .vault-token
  .claude.json, .claude.json.backup, .credentials.json, .docker/config.json, .dockercfg, .codex/auth.json, .mcp-auth
  .gemini/oauth_creds.json, .cargo/credentials, .cargo/credentials.toml, .gem/credentials
  id_rsa, id_dsa, id_ecdsa, id_ed25519, id_ecdsa_sk, id_ed25519_sk`)
export const SECRET_NAMES = [...ANYWHERE, 'krb5cc_*']
const BY_NAME = new RegExp(namePattern(SECRET_NAMES), 'i')

const IN_HOME = words(`
  .npmrc, .yarnrc, .yarnrc.yml, .docker, .my.cnf, .s3cfg, .boto, .oci, .terraformrc, .terraform.d, .m2/settings.xml
  .gradle/gradle.properties, .nuget/NuGet, .composer/auth.json, .databrickscfg, .huggingface, .cache/huggingface/token
  .bash_history, .zsh_history, .mozilla, .thunderbird, .pki, .claude/backups, .claude/settings.json, .codex/config.toml
  .gemini/settings.json, .cursor/mcp.json, .codeium, .copilot, .continue, .aider.conf.yml
  Library/Keychains, Library/Cookies, Library/Safari`)

/** In each of the folders where a system has programs keep their settings and data. */
const OF_PROGRAMS = words(`
  gcloud, gh, hub, glab-cli, git/credentials, containers/auth.json, helm, doctl, rclone, op, sops, pip, pypoetry, configstore
  keyrings, kwalletd, github-copilot, opencode, devin, zed, goose, Claude, Code, Code - Insiders, Cursor, Windsurf, mcpmoor
  google-chrome, chromium, Google/Chrome, BraveSoftware, microsoft-edge, Microsoft Edge, Microsoft/Edge, vivaldi, opera
  Firefox, Mozilla, Microsoft/Credentials, Microsoft/Protect, Microsoft/Vault`)

const OF_SYSTEM = words(`
  /proc, /dev/fd, /run/secrets, /var/run/secrets, /run/credentials, /etc/shadow, /etc/gshadow, /etc/ssh, /etc/ssl/private
  /etc/kubernetes, /Library/Keychains`)

/** Each moves one of the above. */
const VARIABLES = words(`
  AWS_SHARED_CREDENTIALS_FILE, AWS_CONFIG_FILE, AWS_WEB_IDENTITY_TOKEN_FILE, GOOGLE_APPLICATION_CREDENTIALS, CLOUDSDK_CONFIG
  AZURE_CONFIG_DIR, KUBECONFIG, DOCKER_CONFIG, REGISTRY_AUTH_FILE, GNUPGHOME, GH_CONFIG_DIR, NETRC, PGPASSFILE
  NPM_CONFIG_USERCONFIG, npm_config_userconfig, PASSWORD_STORE_DIR`)

/** A project's files that are ordinary, until somebody puts a token in one. */
export const SOMETIMES = /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.gitconfig|\.git\/(.*\/)?config(\.worktree)?)$/i
export const TOKEN =
  /(_auth(token)?|_password|npmAuth(Token|Ident)|extraheader)"?\s*[=: ]\s*["']?[^\s$"'=]|https?:\/\/([^\s/@:]*:[^\s/@]+|[^\s/@]{20,})@/i

/** What programs keep in the home folder: no list could name every one that holds a token. */
export const PROGRAMS_OWN = /^(\..*|Library|AppData|snap)$/i

/** The stores that are known by their place. `secrets` are further files and folders. */
export function knownStores(env: Env, roots: string[], secrets: string[]): PathSet {
  const { home, configDir, state, cache } = locate({ env })
  const under = (folder: string | undefined, names: string[]) =>
    folder ? names.map((name) => path.join(folder, name)) : []
  const programFolders = [
    ...under(home, ['.config', '.local/share', 'Library/Application Support', 'AppData/Roaming', 'AppData/Local']),
    ...[env.XDG_CONFIG_HOME, env.XDG_DATA_HOME, env.APPDATA, env.LOCALAPPDATA],
  ]
  const stores = new PathSet(roots)
  const ofHome = under(home, [...ANYWHERE, ...IN_HOME])
  for (const store of [
    ...ofHome,
    // A key in such a folder is often a link into a repository of dotfiles.
    ...ofHome.flatMap(pathsIn),
    ...programFolders.flatMap((folder) => under(folder, OF_PROGRAMS)),
    ...under(configDir, ['.credentials.json', 'settings.json', 'backups']),
    ...under(env.CODEX_HOME, ['auth.json', 'config.toml']),
    ...under(env.CARGO_HOME, ['credentials', 'credentials.toml']),
    ...OF_SYSTEM,
    ...secrets,
  ])
    stores.add(store, REASON)
  // A variable may name the project itself.
  const moved = VARIABLES.flatMap((name) => env[name]?.split(path.delimiter).filter(Boolean) ?? [])
  for (const store of moved) stores.addBesideRoots(path.resolve(store), REASON)
  for (const store of [state, cache]) stores.add(store, "is mcpmoor's own, and may hold credentials")
  return stores
}

/** Gives a test that says why a file may not be read. */
export function credentialStores(env: Env, roots: string[], secrets: string[]): (real: string) => string | undefined {
  const stores = knownStores(env, roots, secrets)
  const realHome = realPath(locate({ env }).home)
  const belowHome = roots.filter((root) => !isInside(root, realHome))
  const isProgramsOwn = (real: string) =>
    isInside(realHome, real) &&
    PROGRAMS_OWN.test(path.relative(realHome, real).split(path.sep)[0] ?? '') &&
    !belowHome.some((root) => isInside(root, real))

  return (real) => {
    const name = fromTop(real)
    const named = name !== '' && (BY_NAME.test(name) || (SOMETIMES.test(name) && TOKEN.test(textOf(real))))
    return stores.reasonFor(real) ?? (named || isProgramsOwn(real) ? REASON : undefined)
  }
}
