import type { ArgumentSpec, OptionSpec } from '../framework/command.ts'

// Arguments and options that several commands share.

export const isUrl = (word: string): boolean => /^(https?|wss?):\/\//i.test(word)

export const NAME: ArgumentSpec = { name: 'NAME', summary: "The server's name", complete: 'server' }

export const SERVER: ArgumentSpec = { name: 'SERVER', summary: "A server's name, or a URL", complete: 'server' }

export const SCOPE: OptionSpec = {
  name: 'scope',
  short: 's',
  value: 'SCOPE',
  summary: 'local: yours, in this project (default); project: shared, in .mcp.json; user: yours, everywhere',
  choices: ['local', 'project', 'user'],
  // By its letters, other programs' word for the user scope is nearest to its opposite.
  meanings: { global: 'user' },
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
