import type { ArgumentSpec, Command } from '../framework/command.ts'
import { ANY_SERVER, SERVER, TARGET_OPTIONS, WATCH } from './words.ts'

const servers = (summary: string): ArgumentSpec => ({ ...SERVER, summary, optional: true, repeats: true })

export const WATCHING: Command[] = [
  {
    name: 'panel',
    summary: 'See and control every server on a live screen',
    details: [
      'Approve, reconnect, disable and sign in; browse tools, resources and prompts, and run them. Press ? for the keys.',
    ],
    arguments: [ANY_SERVER],
    options: [WATCH, ...TARGET_OPTIONS],
    examples: ['mcpmoor panel', 'mcpmoor panel --stdio "node server.js" --watch'],
    fillsScreen: true,
    load: () => import('../commands/panel.ts'),
  },
  {
    name: 'logs',
    summary: "Show servers' output, log messages and calls",
    details: [
      'Secrets are masked, and a call is logged without its arguments or result. --json prints one record a line.',
    ],
    arguments: [ANY_SERVER],
    options: [
      { name: 'follow', short: 'f', summary: 'Go on printing new records, until Ctrl-C' },
      { name: 'lines', short: 'n', value: 'N', summary: 'Start with the last N records (default 100)' },
      ...TARGET_OPTIONS,
    ],
    examples: ['mcpmoor logs files', 'mcpmoor logs -f -n 0'],
    load: () => import('../commands/logs.ts'),
  },
  {
    name: 'check',
    summary: "Say what will go wrong for a server's users, with the place and the fix",
    details: [
      'It starts the server and reads its lists, and calls no tool. The exit code is 1 if it finds an error. Findings of one kind are shown together; --json has each of them.',
    ],
    arguments: [SERVER],
    options: [WATCH, ...TARGET_OPTIONS],
    examples: ['mcpmoor check --stdio "node server.js" --watch', 'mcpmoor check https://example.com/mcp --json'],
    load: () => import('../commands/check.ts'),
  },
]

export const SCRIPTING: Command[] = [
  {
    name: 'up',
    summary: 'Keep servers running between commands',
    details: [
      'Until "down", commands, the panel and agents use these connections in this project, so a browser or database keeps its state. Approval, policy and the entry are still checked on each call.',
    ],
    arguments: [servers('The servers to start; by default, all that may')],
    options: [
      { name: 'share', summary: "Also let callers use them that lack this shell's variables and credentials" },
      { name: 'daemon', value: 'FILE', summary: 'Be the daemon that this file records', hidden: true },
    ],
    examples: ['mcpmoor up browser', 'mcpmoor up --share browser', 'mcpmoor up'],
    load: () => import('../commands/up.ts'),
  },
  {
    name: 'status',
    summary: 'Show the servers that are up',
    options: [{ name: 'exit-code', summary: 'Exit with 1 when no server is up, or one is unhealthy' }],
    examples: ['mcpmoor status', 'mcpmoor status --json'],
    load: () => import('../commands/status.ts'),
  },
  {
    name: 'restart',
    summary: "Restart servers that are up, with this command's variables and flags",
    arguments: [servers('The servers to restart; by default, all that are up')],
    examples: ['mcpmoor restart browser'],
    load: () => import('../commands/restart.ts'),
  },
  {
    name: 'down',
    summary: 'Stop servers that are up',
    arguments: [servers('The servers to stop; by default, all')],
    examples: ['mcpmoor down'],
    load: () => import('../commands/down.ts'),
  },
  {
    name: 'types',
    summary: "Write TypeScript types for servers' tools",
    details: [
      'In a program that includes the output, the compiler checks the arguments of host.call from @mcpmoor/host.',
    ],
    arguments: [servers('Names or URLs; by default, every server')],
    options: [
      { name: 'output', short: 'o', value: 'FILE', summary: 'Write here, not to stdout', complete: 'file' },
      ...TARGET_OPTIONS,
    ],
    examples: ['mcpmoor types -o src/mcp-tools.ts', 'mcpmoor types files'],
    load: () => import('../commands/types.ts'),
  },
]
