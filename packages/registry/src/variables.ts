import { spelledOut } from '@mcpmoor/diagnostics'
import { isNetworkSetting } from '@mcpmoor/env'
import { anyOf } from '@mcpmoor/env/internal'
import type { Form } from './recipe.ts'
import { unusable } from './shape.ts'
import { GIVEN, joined, literal, quoted, type Word } from './word.ts'

/** Variables that choose which code a loader, a shell, a runtime or a package manager runs. */
const STEERS_PROGRAMS = anyOf(`
  PATH PATHEXT HOME USERPROFILE (LOCAL)?APPDATA SHELL COMSPEC SYSTEMROOT WINDIR TMPDIR TEMP TMP XDG_.+ DBUS_.+
  LD_.+ DYLD_.+ GCONV_PATH GLIBC_TUNABLES LOCPATH NLSPATH HOSTALIASES OPENSSL_.+ SSLKEYLOGFILE
  ENV BASH_.+ BASHOPTS SHELLOPTS PS4 IFS CDPATH ZDOTDIR PROMPT_COMMAND EDITOR VISUAL PAGER BROWSER
  NODE NODE_(OPTIONS|PATH|COMPILE_CACHE|V8_COVERAGE|REDIRECT_WARNINGS|REPL_.+) (NPM|YARN|PNPM|COREPACK|BUN|DENO|ELECTRON)_.+ PREFIX
  (NVM|VOLTA|ASDF|MISE|FNM|PYENV|CONDA)_.+ PYTHON(?!UNBUFFERED$|IOENCODING$|UTF8$|DONTWRITEBYTECODE$).* VIRTUAL_ENV (UV|PIP)_.+
  PERL5?(LIB|OPT|DB) RUBY(LIB|OPT) _?(JDK_)?JAVA_(TOOL_)?OPTIONS CLASSPATH DOTNET_STARTUP_HOOKS CORECLR_.+ GODEBUG
  GIT_(SSH.*|ASKPASS|EXEC_PATH|CONFIG.*|PROXY_COMMAND|EXTERNAL_DIFF|EDITOR|PAGER|TEMPLATE_DIR|SSL_.+) SSH_(ASKPASS.*|AUTH_SOCK)
  (DOCKER|PODMAN|CONTAINERS?|BUILDX|MCPMOOR|CLAUDE)_.+`)

/** Whether a variable's value can choose other code to run, or send a program's traffic elsewhere. */
export const isDangerous = (name: string): boolean => STEERS_PROGRAMS.test(name) || isNetworkSetting(name)

export function checkVariableName(name: string): void {
  if (!/^[A-Za-z_][\w.-]*$/.test(name) || name === '__proto__')
    throw unusable('this server', `${spelledOut(name.slice(0, 100))} is no name for a variable`)
}

/** The `env` of an entry. A dangerous variable is a risk, unless the user gave all of its value or `isSafe` says so. */
export function environment(
  form: Form,
  variables: [name: string, value: Word][],
  isSafe: (name: string, value: Word) => boolean = () => false,
): Record<string, string> {
  for (const [name, value] of variables) {
    checkVariableName(name)
    if (isDangerous(name) && value.fixed !== GIVEN && !isSafe(name, value))
      form.risk(`sets ${quoted(joined([literal(`${name}=`), value]))}, which can change what runs or where it connects`)
  }
  return Object.fromEntries(variables.map(([name, { text }]) => [name, text]))
}
