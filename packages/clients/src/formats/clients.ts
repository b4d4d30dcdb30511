export const CLIENT_TITLES = {
  'claude-desktop': 'Claude Desktop',
  cursor: 'Cursor',
  vscode: 'VS Code',
  windsurf: 'Windsurf',
  gemini: 'Gemini CLI',
  codex: 'Codex',
  zed: 'Zed',
  opencode: 'opencode',
  'claude-code': 'Claude Code',
}

export type ClientName = keyof typeof CLIENT_TITLES

/** Claude Code's files are our own, so nothing is imported from them. */
export type ImportClient = Exclude<ClientName, 'claude-code'>

export const IMPORT_CLIENTS = Object.keys(CLIENT_TITLES).filter((id) => id !== 'claude-code') as ImportClient[]
