const TOKEN = /(?<=^|\s)#.*|(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|\$\{[^}]*\}|[^\s"';&|()`<>])+|[<>]+&?|[;&|()`\n]/g
const SEPARATOR = /^[;&|()`\n]$/
/** Words that stand before a command without being it. */
const PREFIX =
  /^(\w+=.*|[{!]|if|then|else|elif|do|while|until|exec|env|command|builtin|time|nohup|nice|stdbuf|sudo|xargs|timeout)$/s

const unquoted = (word: string) =>
  word.replace(/"((?:\\.|[^"\\])*)"|'([^']*)'/g, '$1$2').replace(/\\([\s"'$\\;&|()`<>])/g, '$1')

/** The words of a command, from the name of its program on. */
export function withoutPrefixes(words: string[]): string[] {
  const start = words.findIndex((word, at) => !PREFIX.test(word) && !(at > 0 && /^(-.*|[\d.]+[smhd]?)$/.test(word)))
  return start < 0 ? [] : words.slice(start)
}

/** The simple commands of a shell script, each as its words, those of `$(…)` included. Nothing is expanded. */
export function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]]
  const inner: string[][] = []
  for (const [token] of script.replaceAll('\\\n', '').matchAll(TOKEN)) {
    if (SEPARATOR.test(token)) commands.push([])
    else if (!token.startsWith('#')) commands.at(-1)?.push(unquoted(token))
    if (!token.includes('"')) continue
    for (const [, one, other] of token.matchAll(/\$\(([^()]*)\)|`([^`]*)`/g))
      inner.push(...commandsIn(one ?? other ?? ''))
  }
  return [...commands, ...inner].filter((words) => words.length > 0)
}
