import type { ArgumentSpec, Command, OptionSpec } from '../framework/command.ts'
import { CLIENTS, IMPORTED, SCOPE, SERVER, TARGET_OPTIONS } from './words.ts'

const CLIENT: ArgumentSpec = { name: 'CLIENT', summary: CLIENTS.join(', '), choices: CLIENTS }
const DRY_RUN: OptionSpec = { name: 'dry-run', summary: 'Show what would change, and change nothing' }

const CHOOSING: OptionSpec[] = [
  { name: 'only', value: 'NAME', summary: 'Take only this server', repeats: true },
  { name: 'rename', value: 'OLD=NEW', summary: 'Import a server under another name', repeats: true },
  { name: 'yes', short: 'y', summary: 'Take every server without asking' },
  { name: 'allow-secrets', summary: 'Let a literal secret go into the shared .mcp.json' },
  DRY_RUN,
]

export const IMPORTING: Command[] = [
  {
    name: 'import',
    summary: 'Copy servers from other clients, a file or a pasted block',
    details: [
      'Variables are translated, and what cannot be carried is named. A name that is taken gets _1, and a server that is already here is skipped. The other client is not changed, unless the gateway is installed in it.',
      'With no SOURCE it looks at every client. On a terminal you pick the servers; elsewhere all are taken. A server from a file of the repository may run only if you pick it, or name it or its file; otherwise it goes to .mcp.json, pending approval.',
    ],
    arguments: [
      {
        name: 'SOURCE',
        summary: `${IMPORTED.join(', ')}; a file; or - for stdin`,
        optional: true,
        repeats: true,
        suggestions: IMPORTED,
        complete: 'file',
      },
    ],
    options: [
      { ...SCOPE, summary: "local, project or user (default: user for a client's own file, else local)" },
      {
        name: 'approve',
        value: 'NAME',
        summary: "Import this server of the repository's, and let it run",
        repeats: true,
      },
      ...CHOOSING,
    ],
    examples: ['mcpmoor import', 'mcpmoor import cursor codex --dry-run', 'pbpaste | mcpmoor import -'],
    load: () => import('../commands/import.ts'),
  },
  {
    name: 'add-from-claude-desktop',
    summary: "Copy Claude Desktop's servers into one scope",
    options: [SCOPE, ...CHOOSING],
    examples: ['mcpmoor add-from-claude-desktop', 'mcpmoor add-from-claude-desktop -s user'],
    load: () => import('../commands/add-from-claude-desktop.ts'),
  },
  {
    name: 'install',
    summary: "Put the gateway in a client's configuration",
    details: [
      'In Claude Code and Codex, each server keeps its own entry and name, and that entry runs through mcpmoor. Other clients get the one entry "mcpmoor", except for servers that a hook, policy or permission there could match.',
      'Imported entries are replaced, and "uninstall" brings them back. Later changes with add, remove, enable, disable, approve and import reach the client by themselves. With --project, the gateway always serves that project.',
    ],
    arguments: [
      CLIENT,
      { name: 'OPTION', summary: 'Options for "mcpmoor serve", after --', optional: true, repeats: true },
    ],
    options: [
      {
        name: 'own-entry',
        value: 'NAME',
        summary: 'Give this server an entry of its own',
        repeats: true,
        complete: 'server',
      },
      DRY_RUN,
    ],
    examples: [
      'mcpmoor install cursor',
      'mcpmoor install gemini --own-entry github',
      'mcpmoor install zed -- --workspace',
    ],
    load: () => import('../commands/install.ts'),
  },
  {
    name: 'uninstall',
    summary: 'Take the gateway out of a client, and give it its own entries back',
    arguments: [CLIENT],
    options: [DRY_RUN],
    examples: ['mcpmoor uninstall cursor'],
    load: () => import('../commands/uninstall.ts'),
  },
  {
    name: 'doctor',
    summary: 'Explain each server, find what is wrong, and say how to mend it',
    details: ['It connects to the servers that may run, and to no other. The exit code is 1 if it finds an error.'],
    arguments: [{ ...SERVER, summary: 'Only this server, by name or URL', optional: true }],
    options: [
      { name: 'no-connect', summary: 'Check files, programs and variables, and start nothing' },
      ...TARGET_OPTIONS,
    ],
    examples: ['mcpmoor doctor', 'mcpmoor doctor github --json'],
    load: () => import('../commands/doctor.ts'),
  },
  {
    name: 'completion',
    summary: 'Print the script that completes commands, servers, tools and arguments in a shell',
    details: [
      'bash: add  eval "$(mcpmoor completion bash)"  to ~/.bashrc. zsh: add  eval "$(mcpmoor completion zsh)"  to ~/.zshrc, after compinit.',
      'Completing starts no server: tools are those that a server offered when it last ran.',
    ],
    arguments: [{ name: 'SHELL', summary: 'bash, zsh or fish', choices: ['bash', 'zsh', 'fish'] }],
    options: [
      { name: 'line', value: 'TEXT', summary: 'Complete this command line', hidden: true },
      { name: 'breaks', value: 'CHARACTERS', summary: 'Where bash splits a word', hidden: true },
    ],
    examples: ['mcpmoor completion fish > ~/.config/fish/completions/mcpmoor.fish'],
    load: () => import('../commands/completion.ts'),
  },
]
