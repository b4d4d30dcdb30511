/** A shorter value, such as `true`, `8080` or `teal`, is a setting whatever its name. */
const MIN_SECRET_LENGTH = 6

const SETTING_NAME =
  /(^|[_-])(mode|level|log|debug|region|zone|timezone|tz|lang|language|locale|encoding|format|model|version|transport|env|environment|tools|toolsets|dir|directory|folder|root|home|file|host|port|timeout|ms|limit|size|accept|type|agent)$|path$/i
/** These choose the code that a program loads, so whoever approves an entry has to see them. */
const LOADER_NAME =
  /^(LD|DYLD|NODE|NPM_CONFIG|UV|PIP|GIT|BASH|DOCKER|JAVA)_|^(PYTHON|PERL|RUBY)|(^|_)(OPTIONS|OPTS|FLAGS|ARGS|COMMAND|CMD|SHELL)$/i
const SETTING_WORD = /^(production|development|staging|default|verbose|warning|(en|dis)abled|localhost|127\.0\.0\.1)$/i
const PLACE = /^(~|\.{1,2}|[a-z]:)[\\/]|^\/[\w. -]+(\/[^+=]*)?$|^[a-z][\w+]*:\/\//i
/** Ours, a shell's or another client's. */
const REFERENCE = /\$\{[\w.{]|\{env:|(^|[\s:/=])[$%][A-Z_]+\b/

/**
 * Whether the value of a variable or header may be a secret, though neither its name nor its shape says so. A password
 * can be any word under any name, so only what is plainly a setting, a path, a URL or a reference is ruled out.
 */
export function mayBeSecret(name: string, value: string): boolean {
  const text = value.trim()
  if (text.length < MIN_SECRET_LENGTH || SETTING_NAME.test(name) || LOADER_NAME.test(name)) return false
  return !SETTING_WORD.test(text) && !PLACE.test(text) && !REFERENCE.test(text)
}
