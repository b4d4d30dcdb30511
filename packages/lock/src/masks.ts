// A server may repeat a secret or a folder in its definitions. Neither belongs in a lock, and both differ among machines.

/** A shorter value, such as `true` or `prod`, tells nothing. Nor does a word as short as `public`. */
const TELLING = /^(?![A-Za-z]{6,7}$).{6}/s
const MARKS = /(\$\{(?:secret|home|project|package)\})/
/**
 * A description may hold "postgres" or "/home/user" by chance, which is then masked on one machine and not on the next.
 * So a mark also matches one such word, or one such short path.
 */
const BY_CHANCE = {
  words: [/[A-Za-z]{8,16}/y, /(?![A-Za-z]{6})[\w.-]{6}/y, /(?![A-Za-z]{7})[\w.-]{7}/y],
  paths: [/\/[a-z]{1,16}/y, /\/(?:home|Users|workspaces?)\/[a-z]{1,16}/y],
}

export interface Masked {
  secrets: Iterable<string>
  /** Absolute paths. `package` is the folder that holds the installs, each in a folder of its own. */
  folders: Partial<Record<'home' | 'project' | 'package', string>>
}

const escaped = (text: string) => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')

/** A secret as it is, and as it stands in a URL, in JSON and in base64. */
const spellingsOf = (secret: string) => [
  secret,
  encodeURIComponent(Buffer.from(secret).toString()),
  JSON.stringify(secret).slice(1, -1),
  Buffer.from(secret).toString('base64'),
]

/** Gives a function that writes `${secret}`, `${home}`, `${project}` or `${package}` in place of each. */
export function masker({ secrets, folders }: Masked): (text: string) => string {
  const marks = new Map<string, { mark: string; pattern: string }>()
  for (const secret of [...secrets].filter((one) => TELLING.test(one)).flatMap(spellingsOf)) {
    const isWord = secret.length < 8 || /^[A-Za-z]{8,16}$/.test(secret)
    const pattern = isWord ? `(?<![A-Za-z])${escaped(secret)}(?![A-Za-z])` : escaped(secret)
    marks.set(secret, { mark: '${secret}', pattern })
  }
  for (const [name, folder = ''] of Object.entries(folders)) {
    const install = name === 'package' ? String.raw`[\\/]npm-\w+` : ''
    // The root of a disk is no machine's own.
    if (/[\\/]./.test(folder))
      marks.set(folder, { mark: `\${${name}}`, pattern: `(?<!\\w)${escaped(folder)}${install}(?![\\w-])` })
  }
  const longestFirst = [...marks].sort(([a], [b]) => b.length - a.length)
  return (text) =>
    longestFirst.reduce(
      (masked, [value, { mark, pattern }]) =>
        masked.includes(value) ? masked.replace(new RegExp(pattern, 'g'), () => mark) : masked,
      text,
    )
}

export function isSameButForMasks(locked: string, seen: string): boolean {
  let reached = [0]
  for (const [index, part] of locked.split(MARKS).entries()) {
    const others = index % 2 === 0 ? [] : part === '${secret}' ? BY_CHANCE.words : BY_CHANCE.paths
    const ends = reached.flatMap((at) => [
      ...(seen.startsWith(part, at) ? [at + part.length] : []),
      ...others.flatMap((pattern) => ((pattern.lastIndex = at), pattern.test(seen) ? [pattern.lastIndex] : [])),
    ])
    reached = [...new Set(ends)]
  }
  return reached.includes(seen.length)
}
