import { candidatesFor } from '../completion/candidates.ts'
import { SCRIPTS, type Shell } from '../completion/scripts.ts'
import { bashReplacement, splitLine } from '../completion/shell-line.ts'
import type { Command } from '../framework/command.ts'
import type { Invocation } from '../framework/context.ts'

/** With `--line`, it prints what else to offer (`file`, `folder` or `none`), and then one candidate a line. */
export async function run(cli: Invocation, commands: Command[]): Promise<void> {
  const [shell, text] = [cli.args[0] as Shell, cli.value('line')]
  if (text === undefined)
    return cli.flag('json') ? cli.out.json({ shell, script: SCRIPTS[shell] }) : cli.out.data(SCRIPTS[shell])
  const line = splitLine(text, cli.value('breaks'))
  const { candidates, paths = 'none' } = await candidatesFor(cli, commands, line.before.slice(1), line.word)
  const lines = candidates.map(({ word, summary }) => {
    if (shell === 'bash') return bashReplacement(word, line)
    if (shell === 'fish') return summary ? `${word}\t${summary}` : word
    return word.replace(/[\\:]/g, '\\$&') + (summary ? `:${summary}` : '')
  })
  cli.out.data(`${[paths, ...lines].join('\n')}\n`)
}
