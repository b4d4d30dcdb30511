// Each client's file as its documentation lays it out, with one local server and, where the client has them, a remote one.
import { stdioServer } from '@mcpmoor/testkit'

const { command, args } = stdioServer()
const json = (value) => JSON.stringify(value)
const applications = process.platform === 'darwin' ? '~/Library/Application Support' : '~/.config'
const local = (reference) => ({ command, args, env: { GREETING: reference } })

export const CLIENT_FILES = {
  'claude-desktop': {
    path: `${applications}/Claude/claude_desktop_config.json`,
    text: () => JSON.stringify({ globalShortcut: '', mcpServers: { near: local('hello') } }, null, 2),
  },
  cursor: {
    path: '~/.cursor/mcp.json',
    text: (url) => `{
  "mcpServers": {
    "near": ${json(local('${env:WORD}'))},
    "far": { "url": "${url}", "headers": { "Authorization": "Bearer \${env:FAR_TOKEN}" } }
  }
}
`,
  },
  vscode: {
    path: `${applications}/Code/User/mcp.json`,
    text: (url) => `{
\t// Asked for on first start
\t"inputs": [{ "type": "promptString", "id": "far-token", "password": true }],
\t"servers": {
\t\t"near": ${json({ type: 'stdio', ...local('${env:WORD}') })},
\t\t"far": { "type": "http", "url": "${url}", "headers": { "Authorization": "Bearer \${input:far-token}" } } // last
\t}
}`,
  },
  windsurf: {
    path: '~/.codeium/windsurf/mcp_config.json',
    text: (url) =>
      json({
        mcpServers: {
          near: local('${env:WORD}'),
          far: { serverUrl: url, headers: { Authorization: 'Bearer ${env:FAR_TOKEN}' } },
        },
      }),
  },
  gemini: {
    path: '~/.gemini/settings.json',
    text: (url) => `{
  "mcp": { "excluded": ["other"] },
  "mcpServers": {
    "near": ${json({ ...local('$WORD'), timeout: 30000, trust: false })},
    "far": { "httpUrl": "${url}", "headers": { "Authorization": "Bearer $FAR_TOKEN" } }
  }
}
`,
  },
  codex: {
    path: '~/.codex/config.toml',
    text: (url) => `# My settings
model = "any"

[mcp_servers.near]
command = ${json(command)} # the runtime
args = ${json(args)}
env_vars = ["WORD"]

[mcp_servers.near.env]
GREETING = "hello"

[mcp_servers.far]
url = "${url}"
bearer_token_env_var = "FAR_TOKEN"
`,
  },
  zed: {
    path: '~/.config/zed/settings.json',
    text: (url) => `// Zed settings
{
  "theme": "One Dark",
  "context_servers": {
    "near": ${json(local('hello'))},
    "far": { "url": "${url}", "headers": { "Authorization": "Bearer far-s3cret-value" } },
  },
}
`,
  },
  opencode: {
    path: '~/.config/opencode/opencode.jsonc',
    text: (url) => `{
  "mcp": {
    "servers": {
      "near": ${json({ type: 'local', command: [command, ...args], environment: { GREETING: '{env:WORD}' } })},
      "far": { "type": "remote", "url": "${url}", "oauth": false, "headers": { "Authorization": "Bearer {env:FAR_TOKEN}" } },
    },
  },
}
`,
  },
}
