import type { OptionSpec } from '../framework/command.ts'

/** Accepted by every command, before or after its name. */
export const GLOBAL_OPTIONS: OptionSpec[] = [
  { name: 'json', summary: 'Print the result, or the error, as JSON' },
  { name: 'project', value: 'DIR', summary: 'Work as if started in this folder', complete: 'folder' },
  {
    name: 'mcp-config',
    value: 'FILE|JSON',
    summary: 'Also load these servers',
    repeats: true,
    further: /\.jsonc?$/,
    complete: 'file',
  },
  { name: 'strict-mcp-config', summary: 'Load only the servers of --mcp-config' },
  { name: 'settings', value: 'FILE|JSON', summary: 'Also apply these settings', complete: 'file' },
  { name: 'setting-sources', value: 'LIST', summary: 'Settings files to read, out of user,project,local' },
  { name: 'add-dir', value: 'DIR', summary: 'Offer servers this folder as a root', repeats: true, complete: 'folder' },
  {
    name: 'plugin-dir',
    value: 'DIR',
    summary: 'Also load the plugin in this folder',
    repeats: true,
    complete: 'folder',
  },
  { name: 'agent', value: 'FILE', summary: 'Also load the servers of this agent file', complete: 'file' },
  { name: 'agents', value: 'JSON', summary: 'Also load the servers of these agents, or of the one that --agent names' },
  { name: 'debug', summary: "Show connection steps and servers' logs on stderr" },
  { name: 'trace', summary: 'Also show every message to and from a server' },
  {
    name: 'debug-file',
    value: 'FILE',
    summary: 'Append those lines, warnings and errors to this file',
    complete: 'file',
  },
  { name: 'version', short: 'v', summary: 'Print the version' },
  { name: 'help', short: 'h', summary: 'Show help' },
]
