import type { Command, OptionSpec } from '../framework/command.ts'
import { STORE_OPTION } from './storing.ts'
import { NAME, SERVER } from './words.ts'

export const CLIENT_SECRET: OptionSpec = {
  name: 'client-secret',
  summary: "Store the OAuth client's secret: it is asked for, or read from MCP_CLIENT_SECRET",
}

export const SIGNING_IN: Command[] = [
  {
    name: 'login',
    summary: 'Sign in to a remote server',
    details: [
      'Over SSH, with no display, or with --no-browser, it prints the address to open and reads back the one that the browser ends at.',
    ],
    arguments: [SERVER],
    options: [
      { name: 'no-browser', summary: 'Print the address, and take the pasted redirect' },
      CLIENT_SECRET,
      STORE_OPTION,
    ],
    examples: ['mcpmoor login sentry', 'mcpmoor login sentry --no-browser'],
    load: () => import('../commands/login.ts'),
  },
  {
    name: 'logout',
    summary: "Revoke a server's tokens, and delete them and its stored secrets",
    arguments: [SERVER],
    options: [STORE_OPTION],
    examples: ['mcpmoor logout sentry'],
    load: () => import('../commands/logout.ts'),
  },
  {
    name: 'secret',
    summary: "Keep a value for a ${VAR} of one server's entry",
    details: [
      'The value is asked for, or read from stdin. It is used when the environment lacks the variable, and only while the server keeps its URL, or its command and arguments.',
    ],
    arguments: [
      { name: 'ACTION', summary: 'What to do', choices: ['set', 'list', 'remove'] },
      { ...NAME, name: 'SERVER' },
      { name: 'VAR', summary: 'The variable to set or remove', optional: true },
    ],
    options: [STORE_OPTION],
    examples: [
      'mcpmoor secret set docs DOCS_TOKEN',
      'mcpmoor secret list docs',
      'mcpmoor secret remove docs DOCS_TOKEN',
    ],
    load: () => import('../commands/secret.ts'),
  },
]
