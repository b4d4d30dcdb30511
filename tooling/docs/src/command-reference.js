import { format, resolveConfig } from 'prettier'

/** Help text is plain text, so nothing in it may read as Markdown. */
const escaped = (text) => text.replace(/[\\`*_<>[\]|$~]/g, '\\$&')
const code = (text) => `\`${text.replaceAll('|', '\\|')}\``
const block = (language, lines) => [`\`\`\`${language}`, ...lines, '```'].join('\n')

function table(head, rows) {
  const lines = [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`)
  return rows.length > 0 ? [lines.join('\n')] : []
}

const described = ({ summary, choices }) =>
  escaped(summary) + (choices ? `. One of ${choices.map(code).join(', ')}` : '')

function optionTable(options = []) {
  const row = ({ name, short, value, repeats, ...rest }) => [
    code(`${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}`),
    described(rest) + (repeats ? '. May repeat' : ''),
  ]
  return table(['Option', 'Effect'], options.filter(({ hidden }) => !hidden).map(row))
}

function section(command, usageLine) {
  const { name, summary, details = [], arguments: args = [], options, examples } = command
  return [
    `### ${name}`,
    `${escaped(summary)}.`,
    block('text', [usageLine(command)]),
    ...details.map(escaped),
    ...table(
      ['Argument', 'Meaning'],
      args.map((argument) => [code(argument.name), described(argument)]),
    ),
    ...optionTable(options),
    block('sh', examples),
  ]
}

/** The text of docs/commands.md, from the CLI's own table. */
export async function commandReference(file, { groups, globalOptions, usageLine }) {
  const index = groups
    .flatMap(({ commands }) => commands)
    .map(({ name, summary }) => [`[${code(name)}](#${name})`, escaped(summary)])
  const parts = [
    '# Commands',
    '<!-- Generated from apps/cli/src/specs by `npm run docs`. -->',
    '`mcpmoor COMMAND --help` prints the same. [The command line](command-line.md) explains arguments, output and exit codes.',
    ...table(['Command', 'Does'], index),
    '## Options for every command',
    ...optionTable(globalOptions),
    ...groups.flatMap(({ title, commands }) => [`## ${title}`, ...commands.flatMap((one) => section(one, usageLine))]),
  ]
  return format(parts.join('\n\n'), { ...(await resolveConfig(file)), filepath: file })
}
