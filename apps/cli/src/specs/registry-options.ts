import type { OptionSpec } from '../framework/command.ts'
import { isUrl } from './words.ts'

export const isBundle = (word = ''): boolean => /\.(mcpb|dxt)$/i.test(isUrl(word) ? word.replace(/[?#].*/, '') : word)

export const WAIT: OptionSpec = {
  name: 'timeout',
  value: 'TIME',
  summary: 'How long a registry or a download may stay silent; 30s by default',
}

/** The options of `add` for a server from a registry or a bundle. */
export const FOR_OFFERED: OptionSpec[] = [
  { name: 'registry', value: 'ID[@VERSION]', summary: 'Make the entry from the registry; "mcpmoor find" gives the ID' },
  {
    name: 'via',
    value: 'KIND',
    summary: "Which of the server's forms to use",
    choices: ['remote', 'npm', 'pypi', 'oci', 'mcpb'],
  },
  {
    name: 'input',
    value: 'KEY=VALUE',
    summary: 'An input of the server. With KEY alone, it is read from that variable, or asked for',
    repeats: true,
  },
  { name: 'sha256', value: 'DIGEST', summary: 'Refuse a bundle with another digest' },
  {
    name: 'allow-write',
    value: 'PATH',
    summary: 'Also let the sandboxed server write here',
    repeats: true,
    complete: 'folder',
  },
  { name: 'allow-domain', value: 'HOST', summary: 'Let it reach only these hosts', repeats: true },
  { name: 'no-network', summary: 'Let it reach no host' },
  { name: 'no-sandbox', summary: 'Run it with all your rights' },
  { name: 'accept-risks', summary: 'Agree to the options and variables that were shown as risks' },
  WAIT,
]
