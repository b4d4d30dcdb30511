// @ts-check
// JavaScript, since the supervisor runs it in a process of its own, unbuilt.

/**
 * What a confined program may read and change. Each path is absolute, and covers all below it.
 *
 * @typedef {object} FileRules
 * @property {string[]} write May be changed, less what is protected or hidden.
 * @property {string[]} own Is the program's alone, and no other rule applies there.
 * @property {string[]} gitData `.git` folders whose history may be changed, but not their settings or hooks.
 * @property {string[]} protect
 * @property {string[]} denyWrite
 * @property {string[]} stores Hidden unless `opened`.
 * @property {string[]} opened
 * @property {string[]} denyRead
 * @property {string[]} excepted A `denyRead` of a folder above does not count here.
 * @property {string} home What programs keep here is hidden, unless `shown` or `opened`.
 * @property {string[]} shown
 * @property {Record<'secret' | 'protected' | 'protectedFile' | 'holder' | 'programsOwn' | 'mayHoldToken' | 'token' | 'denyRead' | 'denyWrite', string>} patterns
 *   Regular expressions, of which an empty one matches nothing.
 *   A `holder` is a folder such as `.claude`, with a protected or secret name in it.
 */

/** @typedef {'denyRead' | 'denyWrite' | 'credentials' | 'home' | 'protected' | 'outside'} Refusal */

/** Below `.git`, what a commit or a checkout changes. */
export const GIT_DATA =
  '((objects|refs|logs)(/.*)?|(index|HEAD|ORIG_HEAD|FETCH_HEAD|AUTO_MERGE|COMMIT_EDITMSG|packed-refs)(\\.lock|\\.new)?)$'

/** A refusal must hold on a disk that ignores case, or the forms of accents. @param {string} file */
const fold = (file) => file.normalize().toLowerCase()

/** A path and every folder above it. @param {string} file */
function upward(file) {
  const all = [file]
  for (let at = file.lastIndexOf('/'); at > 0; at = file.lastIndexOf('/', at - 1)) all.push(file.slice(0, at))
  return [...all, '/']
}

/** The paths that rules name, and the folders above them. None may be moved, or become a link. @param {FileRules} rules */
export const fixedPlaces = ({ write, stores, protect, denyRead, denyWrite }) => [
  ...new Set([write, stores, protect, denyRead, denyWrite].flat().flatMap(upward)),
]

/** @param {string[]} places */
function covering(places, spell = (/** @type {string} */ file) => file) {
  const set = new Set(places.map(spell))
  return (/** @type {string} */ file) => upward(spell(file)).some((place) => set.has(place))
}

/**
 * Says why a real path may not be used, or gives `undefined` if it may.
 *
 * @param {FileRules} rules
 * @param {(file: string) => string} textOf Reads a file that is ordinary unless it holds a token.
 */
export function fileAccess(rules, textOf) {
  const isWritable = covering(rules.write)
  const isOwn = covering(rules.own)
  const isOpened = covering(rules.opened)
  const isShown = covering(rules.shown)
  const isStore = covering(rules.stores, fold)
  const isProtected = covering(rules.protect, fold)
  const [unreadable, excepted] = [new Set(rules.denyRead.map(fold)), new Set(rules.excepted)]
  const deniesRead = (/** @type {string} */ file) =>
    unreadable.has(fold(upward(file).find((place) => unreadable.has(fold(place)) || excepted.has(place)) ?? ''))
  const deniesWrite = covering(rules.denyWrite, fold)
  const named = (/** @type {keyof FileRules['patterns']} */ name) => new RegExp(rules.patterns[name] || '(?!)', 'i')
  const [secret, guarded, holder] = [named('secret'), named('protected'), named('holder')]
  const [programsOwn, mayHoldToken, token] = [named('programsOwn'), named('mayHoldToken'), named('token')]
  const [readGlob, writeGlob] = [named('denyRead'), named('denyWrite')]
  const gitData = new RegExp(`^${GIT_DATA}`)
  const guardedFile = named('protectedFile')
  const isHistory = (/** @type {string} */ file) =>
    rules.gitData.some((git) => file.startsWith(`${git}/`) && gitData.test(file.slice(git.length + 1)))
  const holders = new Set(fixedPlaces(rules).map(fold))
  const inHome = fold(rules.home.replace(/\/?$/, '/'))

  /** @returns {Refusal | undefined} */
  function read(/** @type {string} */ file) {
    if (isOwn(file)) return undefined
    if (deniesRead(file) || readGlob.test(file)) return 'denyRead'
    if (isOpened(file)) return undefined
    if (isStore(file) || secret.test(file) || (mayHoldToken.test(file) && token.test(textOf(file))))
      return 'credentials'
    const [first = ''] = fold(file).startsWith(inHome) ? fold(file).slice(inHome.length).split('/') : []
    return programsOwn.test(first) && !isShown(file) ? 'home' : undefined
  }

  /** @returns {Refusal | undefined} */
  function folder(/** @type {string} */ file) {
    if (isOwn(file)) return undefined
    if (deniesWrite(file) || writeGlob.test(file)) return 'denyWrite'
    if (!isHistory(file) && (isProtected(file) || guarded.test(file))) return 'protected'
    return read(file) ?? (isWritable(file) ? undefined : 'outside')
  }

  /** For anything but a folder. @returns {Refusal | undefined} */
  function write(/** @type {string} */ file) {
    return folder(file) ?? (!isOwn(file) && !isHistory(file) && guardedFile.test(file) ? 'protected' : undefined)
  }

  /**
   * For a folder that is moved to or from here. All that it leads to gets a new path with it.
   *
   * @returns {Refusal | undefined}
   */
  function move(/** @type {string} */ file) {
    return folder(file) ?? (!isOwn(file) && (holders.has(fold(file)) || holder.test(file)) ? 'protected' : undefined)
  }

  /** A link may stand for a file or for a folder. */
  const link = (/** @type {string} */ file) => write(file) ?? move(file)

  return { read, write, folder, move, link }
}
