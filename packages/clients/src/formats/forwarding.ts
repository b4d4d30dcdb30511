import type { ClientName } from './clients.ts'

const editorStyle = (name: string) => `\${env:${name}}`
export const REFERENCES: Partial<Record<ClientName, (name: string) => string>> = {
  cursor: editorStyle,
  vscode: editorStyle,
  windsurf: editorStyle,
  gemini: (name) => `\${${name}}`,
  opencode: (name) => `{env:${name}}`,
}

/** Whether a client's file can name a variable without holding its value. */
export const canForward = (client: ClientName): boolean => client === 'codex' || client in REFERENCES
