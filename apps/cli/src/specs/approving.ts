import type { ArgumentSpec, Command } from '../framework/command.ts'
import { STORE_OPTION } from './storing.ts'
import { NAME } from './words.ts'

const NAMES: ArgumentSpec = { ...NAME, summary: "The servers' names", repeats: true }

export const APPROVING: Command[] = [
  {
    name: 'approve',
    summary: "Let servers of the project's .mcp.json run",
    details: [
      'It shows what each will run. With no name it asks about every pending server, which needs a terminal. An entry that is edited afterwards is pending again.',
      "A project's, plugin's or project agent's server inherits none of your credentials unless its entry names them. --env grants it one, until its entry changes.",
    ],
    arguments: [{ ...NAMES, optional: true }],
    options: [{ name: 'env', value: 'VARIABLE', summary: 'Let the server inherit this credential', repeats: true }],
    examples: ['mcpmoor approve', 'mcpmoor approve docs files', 'mcpmoor approve github --env GITHUB_TOKEN'],
    load: () => import('../commands/approve.ts'),
  },
  {
    name: 'reject',
    summary: "Keep servers of the project's .mcp.json from running",
    arguments: [NAMES],
    options: [{ name: 'env', value: 'VARIABLE', summary: 'Only take back this granted credential', repeats: true }],
    examples: ['mcpmoor reject docs', 'mcpmoor reject github --env GITHUB_TOKEN'],
    load: () => import('../commands/reject.ts'),
  },
  {
    name: 'accept',
    summary: "Accept changes by which a server's tools are trusted more",
    details: [
      'A tool that turns read-only, or stops requiring a yes, is treated as before until you accept that. A running gateway follows at once.',
      'What the lock of a locked server holds is accepted with "mcpmoor lock --update".',
    ],
    arguments: [NAME, { name: 'TOOL', summary: 'Only these tools', optional: true, repeats: true }],
    options: [STORE_OPTION],
    examples: ['mcpmoor accept files', 'mcpmoor accept files search_files'],
    load: () => import('../commands/accept.ts'),
  },
  {
    name: 'lock',
    summary: "Pin servers' packages, tools, prompts and instructions",
    details: [
      'An npx server is installed once, with every dependency at its recorded integrity, and then starts directly and offline. A uvx server is pinned to its version, and a container to its digest.',
      'A tool, a prompt or instructions that are new or changed are held until --update accepts them. Running gateways follow at once.',
      "A project's servers are locked in .mcp-lock.json, beside .mcp.json; commit it. Other locks are kept in mcpmoor's state folder.",
    ],
    arguments: [{ ...NAMES, name: 'SERVER', summary: 'Only these servers', optional: true }],
    options: [
      { name: 'check', summary: 'Show what differs from the lock, and exit with 1 if anything does' },
      { name: 'update', summary: 'Take the newest package that the entry allows, show what differs, and accept it' },
      { name: 'remove', summary: 'Unlock the named servers' },
      STORE_OPTION,
    ],
    examples: ['mcpmoor lock', 'mcpmoor lock --check', 'mcpmoor lock --update files'],
    load: () => import('../commands/lock.ts'),
  },
  {
    name: 'reset-project-choices',
    summary: "Forget this project's approvals and rejections",
    examples: ['mcpmoor reset-project-choices'],
    load: () => import('../commands/reset-project-choices.ts'),
  },
  {
    name: 'trust',
    summary: "Let this folder's own settings and header helpers take effect",
    details: [
      "A trusted repository can approve its own servers, and set variables for yours. Claude Code's trust is not changed.",
    ],
    options: [{ name: 'revoke', summary: 'Take the trust back' }],
    examples: ['mcpmoor trust', 'mcpmoor trust --revoke'],
    load: () => import('../commands/trust.ts'),
  },
  {
    name: 'disable',
    summary: 'Turn a server off in this project',
    arguments: [NAME],
    examples: ['mcpmoor disable files'],
    load: () => import('../commands/disable.ts'),
  },
  {
    name: 'enable',
    summary: 'Turn a disabled server on again',
    arguments: [NAME],
    examples: ['mcpmoor enable files'],
    load: () => import('../commands/enable.ts'),
  },
]
