import type { ArgumentSpec, Command, CommandGroup, OptionSpec } from './command.ts'
import { styled, type Text } from './text.ts'

const WIDTH = 100

const FIRST_STEPS = [
  'mcpmoor add files -- npx -y @modelcontextprotocol/server-filesystem .',
  'mcpmoor list',
  'mcpmoor call files read_text_file path=README.md',
]

export function usageLine({ name, options, arguments: args = [] }: Command): string {
  const words = args.map(({ name, optional, repeats }) => {
    const word = repeats ? `${name}...` : name
    return optional ? `[${word}]` : word
  })
  return ['mcpmoor', name, ...(options ? ['[options]'] : []), ...words].join(' ')
}

export function overview(groups: CommandGroup[], globals: OptionSpec[], columns = WIDTH): Text[] {
  const indent = Math.max(...groups.flatMap(({ commands }) => commands.map(({ name }) => name.length)))
  return [
    ...wrap('Configure MCP servers once, then use them from a shell, from code, or from any agent.', columns),
    ...section('Usage', ['mcpmoor COMMAND [options]']),
    ...groups.flatMap(({ title, commands }) => section(title, table(commands, columns, indent))),
    ...section('Options for every command', optionRows(globals, columns)),
    ...section('Examples', FIRST_STEPS),
    '',
    'Run "mcpmoor COMMAND --help" for the options and examples of a command.',
  ]
}

export function commandHelp(command: Command, globals: OptionSpec[], columns = WIDTH): Text[] {
  const { summary, details = [], arguments: args = [], options = [], examples } = command
  return [
    ...wrap(`${summary}.`, columns),
    ...section('Usage', [usageLine(command)]),
    ...details.flatMap((paragraph) => ['', ...wrap(paragraph, columns)]),
    ...section('Arguments', table(args, columns)),
    ...section('Options', optionRows(options, columns)),
    ...section('Options for every command', wrap(globals.map(({ name }) => `--${name}`).join(', '), columns - 2)),
    ...section('Examples', examples),
  ]
}

function optionRows(options: OptionSpec[], columns: number): string[] {
  const label = ({ name, short, value }: OptionSpec) =>
    `${short ? `-${short},` : '   '} --${name}${value ? ` ${value}` : ''}`
  const rows = options.filter(({ hidden }) => !hidden).map((option) => ({ ...option, name: label(option) }))
  return table(rows, columns)
}

function section(title: string, lines: string[]): Text[] {
  return lines.length === 0 ? [] : ['', styled('bold', `${title}:`), ...lines.map((line) => `  ${line}`)]
}

/** Each name, with its summary and choices beside it. */
function table(rows: ArgumentSpec[], columns: number, indent = Math.max(...rows.map(({ name }) => name.length))) {
  return rows.flatMap(({ name, summary, choices }) =>
    wrap(choices ? `${summary} [${choices.join('|')}]` : summary, Math.min(columns, WIDTH) - indent - 4).map(
      (line, index) => `${(index === 0 ? name : '').padEnd(indent)}  ${line}`,
    ),
  )
}

function wrap(text: string, columns: number): string[] {
  const lines: string[] = []
  let line = ''
  for (const word of text.split(' ')) {
    if (line && line.length + word.length >= Math.min(columns, WIDTH)) {
      lines.push(line)
      line = word
    } else line = line ? `${line} ${word}` : word
  }
  return [...lines, line]
}
