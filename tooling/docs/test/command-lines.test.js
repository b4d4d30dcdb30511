import { ROOT } from '@mcpmoor/testkit/workspace'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { overview } from '../../../apps/cli/src/framework/help.ts'
import { parseInput, splitCommand } from '../../../apps/cli/src/framework/parse.ts'
import { COMMANDS, GROUPS } from '../../../apps/cli/src/specs/commands.ts'
import { GLOBAL_OPTIONS } from '../../../apps/cli/src/specs/global-options.ts'
import { invocations, shellLines } from '../src/command-lines.js'
import { pages } from '../src/markdown.js'

const PLACEHOLDER = /^(\[?[A-Z][A-Z_]*(\.\.\.|…)?\]?|…|\.\.\.)$/

function refusal(words, partial) {
  const { name, rest } = splitCommand(words, GLOBAL_OPTIONS)
  const command = COMMANDS.find((command) => command.name === name)
  if (name === 'help' || (partial && PLACEHOLDER.test(name))) return undefined
  if (name !== undefined && !command) return `unknown command "${name}"`
  try {
    parseInput(rest, GLOBAL_OPTIONS, command)
  } catch ({ message }) {
    const unfinished = /is missing$|needs a value/.test(message) || PLACEHOLDER.test(/not "(.*)"$/.exec(message)?.[1])
    if (!(partial && unfinished)) return message
  }
}

const refusals = (lines) =>
  lines.flatMap(({ line, partial }) =>
    invocations(line).flatMap((words) => {
      const why = refusal(words, partial)
      return why ? [`${line}: ${why}`] : []
    }),
  )

test.each(pages())('every mcpmoor line in %s parses', (page) => {
  expect(refusals(shellLines(join(ROOT, page)))).toEqual([])
})

test.each(COMMANDS)('the examples in the help of $name parse, and one uses it', ({ name, examples }) => {
  expect(refusals(examples.map((line) => ({ line })))).toEqual([])
  expect(examples.flatMap(invocations).map((words) => splitCommand(words, GLOBAL_OPTIONS).name)).toContain(name)
})

test('the examples in the first page of help parse', () => {
  const help = overview(GROUPS, GLOBAL_OPTIONS).filter((line) => /^ {2}mcpmoor [a-z]/.test(line))
  expect(help.length).toBeGreaterThan(0)
  expect(refusals(help.map((line) => ({ line })))).toEqual([])
})

test.each([
  ['mcpmoor lsit', 'unknown command'],
  ['echo {} | npx -y mcpmoor call', 'SERVER is missing'],
  ['A=1 mcpmoor list --jsno > out.json # all', 'unknown option'],
  ['eval "$(mcpmoor list --nope)"', 'unknown option'],
  ['claude mcp add mcpmoor -- mcpmoor serve --schema-profile other', 'must be one of'],
])('a wrong line is caught: %s', (line, why) => {
  expect(refusals([{ line }])).toEqual([expect.stringContaining(why)])
})
