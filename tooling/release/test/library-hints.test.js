import { libraries } from '@mcpmoor/testkit/workspace'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'

const COMMANDS = readdirSync(new URL('../../../apps/cli/src/commands', import.meta.url)).map(
  (file) => file.split('.')[0],
)
const FLAGS = readFileSync(new URL('../../../docs/commands.md', import.meta.url), 'utf8').match(
  /(?<=^\| `(-\w, )?)--[a-z-]+/gm,
)
/** A flag counts inside a sentence, and not as an argument that is passed to a program, or a CSS property. */
const SPELLED = new RegExp(
  `\\bmcpmoor (${COMMANDS.join('|')})\\b|\\['mcpmoor', '(${COMMANDS.join('|')})'|[a-z;] "?(${FLAGS.join('|')})(?![\\w:-])`,
)
/** A comment may name a command, and so may the one that heads generated code. */
const COMMENT = /^\s*'?(\/\/|\/?\*)/

test.each(libraries())('$name gives remedies, and spells no command or flag of the CLI', ({ folder }) => {
  const spelled = readdirSync(join(folder, 'src'), { recursive: true })
    .filter((file) => file.endsWith('.ts') && !file.endsWith('.test.ts'))
    .flatMap((file) =>
      readFileSync(join(folder, 'src', file), 'utf8')
        .split('\n')
        .filter((line) => SPELLED.test(line) && !COMMENT.test(line))
        .map((line) => `${file}: ${line.trim()}`),
    )
  expect(spelled).toEqual([])
})
