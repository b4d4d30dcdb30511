import type { ArgumentSpec, OptionSpec } from '../framework/command.ts'

// Arguments and options that several commands share.

export const isUrl = (word: string): boolean => /^(https?|wss?):\/\//i.test(word)

export const NAME: ArgumentSpec = { name: 'NAME', summary: "The server's name", complete: 'server' }

export const SERVER: ArgumentSpec = { name: 'SERVER', summary: "A server's name, or a URL", complete: 'server' }

export const ANY_SERVER: ArgumentSpec = {
  ...SERVER,
  summary: `${SERVER.summary}; by default, every server`,
  optional: true,
}

/** With `--stdio`, this stands among the arguments in place of the server's name. No shell can pass such a word. */
export const STDIO_TARGET = '\0stdio'

/** For a command whose first argument is a server: the ways to reach one that has no entry. */
export const TARGET_OPTIONS: OptionSpec[] = [
  { name: 'stdio', value: '"COMMAND"', summary: 'Start this command as the server, and leave SERVER out' },
  {
    name: 'header',
    short: 'H',
    value: '"KEY: VALUE"',
    summary: 'An HTTP header for a URL; one for each -H',
    repeats: true,
  },
]

export const WATCH: OptionSpec = { name: 'watch', summary: 'Restart the server when its files change, and run again' }

/** Whether a word may be a tool's name as the gateway lists it, such as `files__read_file`. */
export const isJoinedName = (word: string): boolean => word.includes('__') && !isUrl(word)

export const SCOPE: OptionSpec = {
  name: 'scope',
  short: 's',
  value: 'SCOPE',
  summary: 'local: yours, in this project (default); project: shared, in .mcp.json; user: yours, everywhere',
  choices: ['local', 'project', 'user'],
  // By its letters, other programs' word for the user scope is nearest to its opposite.
  meanings: new Map([['global', 'user']]),
}

export const TIMEOUT: OptionSpec = {
  name: 'timeout',
  value: 'TIME',
  summary: 'Give up on the request after this long, such as 500ms, 30s or 5m',
}

export const SAVE_IMAGES: OptionSpec = {
  name: 'save-images',
  value: 'DIR',
  summary: 'Save images and other binary content here, not in a temporary folder',
  complete: 'folder',
}

export const IMPORTED = ['claude-desktop', 'cursor', 'vscode', 'windsurf', 'gemini', 'codex', 'zed', 'opencode']
export const CLIENTS = [...IMPORTED, 'claude-code']
