import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { COMMANDS } from '../specs/commands.ts'
import { GLOBAL_OPTIONS } from '../specs/global-options.ts'
import { SERVE } from '../specs/serving.ts'
import { checkNeeds, parseInput, splitCommand } from './parse.ts'

function parse(argv) {
  const { name, rest } = splitCommand(argv, GLOBAL_OPTIONS)
  return {
    name,
    ...parseInput(
      rest,
      GLOBAL_OPTIONS,
      COMMANDS.find((command) => command.name === name),
    ),
  }
}

describe('add', () => {
  test.each([
    ['add n -- npx -y pkg', 'n npx -y pkg'],
    ['add n npx -y pkg --json -s user', 'n npx -y pkg --json -s user'],
    ['mcp add n npx -- -y pkg', 'n npx -y pkg'],
    ['add n npm start -- --stdio', 'n npm start -- --stdio'],
    ['add n -- npx -- -y', 'n npx -- -y'],
    ['add -e A=1 n -e B=2 node --help', 'n node --help'],
    ['add n https://a.example/mcp -s user', 'n https://a.example/mcp'],
    ['add -t http n ${URL} -s user', 'n ${URL}'],
    ['--project add add mcp x', 'mcp x'],
    ['add -e A=1 B=2=3 n -e C=4 D=5 env E=6', 'n env E=6'],
    ['--mcp-config a.json b.json add n -- x c.json', 'n x c.json'],
  ])('%s has the arguments %s', (line, args) => {
    const input = parse(line.split(' '))
    expect(input.args).toEqual(args.split(' '))
    expect([input.name, input.flag('json'), input.flag('help')]).toEqual(['add', false, false])
  })

  test("options count wherever they stand before the command, and the child's words come through untouched", () => {
    const word = fc.oneof(fc.string(), fc.constantFrom('--json', '-s', '-e', '--', '-h', '--scope=user', '-xyz', 'mcp'))
    const variable = fc.tuple(fc.stringMatching(/^[A-Z]{1,5}$/), fc.string()).map((pair) => pair.join('='))
    const spelling = fc.constantFrom(
      (v) => ['-e', v],
      (v) => ['--env', v],
      (v) => [`--env=${v}`],
      (v) => [`-e${v}`],
    )
    const options = fc.array(fc.tuple(variable, spelling))
    const spelled = (list) => list.flatMap(([value, spell]) => spell(value))
    fc.assert(
      fc.property(
        options,
        options,
        fc.boolean(),
        fc.boolean(),
        fc.array(word),
        (before, after, prefix, dashes, child) => {
          fc.pre(dashes || child[0] !== '--')
          const line = [
            prefix ? ['mcp'] : [],
            'add',
            spelled(before),
            'n',
            spelled(after),
            dashes ? ['--'] : [],
            'node',
            child,
          ]
          const input = parse(line.flat())
          expect(input.args).toEqual(['n', 'node', ...child])
          expect(input.values('env')).toEqual([...before, ...after].map(([value]) => value))
          expect([input.flag('json'), input.value('scope')]).toEqual([false, undefined])
        },
      ),
      { seed: 1, numRuns: 300 },
    )
  })
})

test.each([
  [['add', 'n', '-e', 'A=1', 'B=2=3', '--', 'C=4'], 'env', ['A=1', 'B=2=3']],
  [['add', '-H', 'A: b', 'C: d', 'n', 'https://a.example'], 'header', ['A: b', 'C: d']],
  [['list', '--mcp-config', 'a.json', 'b.json'], 'mcp-config', ['a.json', 'b.json']],
])('%j gives one flag several values', (argv, option, values) => {
  expect(parse(argv).values(option)).toEqual(values)
})

test('global options stand before or after the command', () => {
  const input = parse('--json --add-dir a mcp --debug list --add-dir=b'.split(' '))
  expect([input.name, input.flag('json'), input.flag('debug'), input.values('add-dir')]).toEqual([
    'list',
    true,
    true,
    ['a', 'b'],
  ])
})

test.each([
  ['list --exitcode', 'unknown option --exitcode', 'did you mean --exit-code?'],
  ['list --constructor', 'unknown option --constructor', 'see "mcpmoor list --help"'],
  ['call a b --query x', 'unknown option --query', 'write an argument as query=VALUE'],
  ['list --json=no', '--json takes no value', expect.anything()],
  ['remove x -s', '-s needs a value: local, project, user', expect.anything()],
  ['call a b --timeout --json', '--timeout needs a value: TIME', expect.anything()],
  ['remove x -s usr', '-s must be one of local, project, user, not "usr"', 'did you mean "user"?'],
  ['remove x -s global', '-s must be one of local, project, user, not "global"', 'did you mean "user"?'],
  ['remove x -s user -s local', '--scope was given twice', expect.anything()],
  ['call', 'SERVER is missing', 'usage: mcpmoor call [options] SERVER [TOOL] [KEY=VALUE...]'],
  ['enable a b', 'too many arguments for "enable"', 'usage: mcpmoor enable NAME'],
])('%s is refused', (line, message, hint) => {
  expect(() => parse(line.split(' '))).toThrow(expect.objectContaining({ code: 'usage', message, hint }))
})

test('any words at all parse, or give a usage error', () => {
  const word = fc.oneof(fc.string(), fc.constantFrom('-', '--', '-s', '-qh', '--args', '--=', '--__proto__', '--json'))
  fc.assert(
    fc.property(fc.constantFrom(...COMMANDS), fc.array(word), ({ name }, words) => {
      let outcome
      try {
        outcome = parse([name, ...words]).name
      } catch (error) {
        outcome = error.code
      }
      expect([name, 'usage']).toContain(outcome)
    }),
    { seed: 2, numRuns: 500 },
  )
})

test.each(COMMANDS.flatMap(({ name, examples }) => examples.map((example) => [example, name])))(
  'the example %s parses',
  (example, name) => {
    const line = example.replace(/^.*?mcpmoor /, '').replace(/ (\||<|>+) .*/, '')
    const words = line.match(/'[^']*'|"[^"]*"|\S+/g).map((word) => word.replace(/^(['"])(.*)\1$/, '$2'))
    expect(parse(words).name).toBe(name)
  },
)

test.each([
  ['--allow-host a', '--allow-host goes with --http'],
  ['--jwt-jwks u', '--jwt-jwks goes with --http'],
  ['--login-scope s', '--login-scope goes with --http'],
  ['--audit-payloads', '--audit-payloads goes with --audit'],
  ['--http 1 --replica-address a', '--replica-address goes with --store'],
  ['--http 1 --jwt-issuer= --max-processes 2', '--max-processes goes with --jwt-issuer'],
  ['--http 1 --key-max-age 1h', '--key-max-age goes with --login-client-id'],
])('serve %s is refused', (line, message) => {
  expect(() => checkNeeds(parse(['serve', ...line.split(' ')]), SERVE)).toThrow(message)
})
