import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { fileToInstallIn, userFilesOf } from './client-files.ts'

test.for([
  ['darwin', 'claude-desktop', {}, '/h/Library/Application Support/Claude/claude_desktop_config.json'],
  ['darwin', 'vscode', {}, '/h/Library/Application Support/Code/User/mcp.json'],
  ['darwin', 'zed', {}, '/h/.config/zed/settings.json'],
  ['win32', 'claude-desktop', { APPDATA: 'D:\\R' }, 'D:\\R\\Claude\\claude_desktop_config.json'],
  ['win32', 'zed', {}, 'C:\\h\\AppData\\Roaming\\Zed\\settings.json'],
  ['win32', 'cursor', {}, 'C:\\h\\.cursor\\mcp.json'],
  ['linux', 'vscode', { XDG_CONFIG_HOME: '/x' }, '/x/Code/User/mcp.json'],
  ['linux', 'codex', { CODEX_HOME: '/c' }, '/c/config.toml'],
  ['linux', 'opencode', { OPENCODE_CONFIG: '/o.json' }, '/o.json'],
])('on %s, %s with %j', ([platform, client, env, file]) => {
  expect(userFilesOf(client, { platform, env: { HOME: '/h', USERPROFILE: 'C:\\h', ...env } })[0]).toBe(file)
})

test('Windsurf is installed where the version in use looks', () => {
  const box = sandbox()
  expect(fileToInstallIn('windsurf', box)).toBe(box.at('~/.codeium/windsurf/mcp_config.json'))
  box.write('~/.config/devin/config.json', {})
  expect(fileToInstallIn('windsurf', box)).toBe(box.at('~/.config/devin/mcp_config.json'))
})
