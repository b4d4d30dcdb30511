// @ts-check
/** @import { ModelApi, ToolCall } from './model-apis.js' */
import { join } from 'node:path'
import { ANTHROPIC_MESSAGES, GEMINI, OPENAI_CHAT, OPENAI_RESPONSES } from './model-apis.js'

/**
 * @typedef {Record<string, { command: string, args: string[], env?: Record<string, string> }>} Servers
 * @typedef {{ url: string, project: string, servers: Servers }} Setting
 *
 * @typedef {object} Agent
 * @property {string} name
 * @property {'claude-code' | 'codex' | 'gemini' | 'opencode'} client Its name in `mcpmoor install`.
 * @property {string} package
 * @property {string} version
 * @property {ModelApi} api
 * @property {boolean} searchesTools Whether every server is expected to keep an entry of its own.
 * @property {string} file Where its servers are configured.
 * @property {(setting: Setting) => Record<string, string | object>} files What its user has, before mcpmoor.
 * @property {(url: string) => Record<string, string>} env
 * @property {(folder: string, entries: string[]) => string[]} command One turn, in which the entries' tools may run.
 * @property {(entry: string, tool: string, args: object) => ToolCall} call How its model calls a tool.
 */

const KEY = 'not-a-real-key'
const PROMPT = 'Carry on.'
const PLATFORM = `linux-${process.arch}`

/** @type {Agent} */
const claudeCode = {
  name: 'claude-code',
  client: 'claude-code',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  api: ANTHROPIC_MESSAGES,
  searchesTools: true,
  file: '~/.claude.json',
  files: ({ project, servers }) => ({
    '~/.claude.json': {
      hasCompletedOnboarding: true,
      mcpServers: servers,
      projects: { [project]: { hasTrustDialogAccepted: true } },
    },
  }),
  env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: KEY, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
  // No install script runs, so the program is still in the package for this platform.
  command: (folder, entries) => [
    join(`${folder}-${PLATFORM}`, 'claude'),
    ...['--print', PROMPT, '--permission-mode', 'default'],
    ...['--allowedTools', entries.map((entry) => `mcp__${entry}`).join()],
  ],
  call: (entry, tool, args) => ({ name: `mcp__${entry}__${tool}`, args }),
}

/** @type {(fields: Record<string, unknown>, prefix?: string) => string} */
const tomlLines = (fields, prefix = '') =>
  Object.entries(fields)
    .map(([key, value]) => `${prefix}${key} = ${JSON.stringify(value)}\n`)
    .join('')

/** @type {(setting: Setting) => string} */
const codexConfig = ({ url, servers }) =>
  [
    `# A comment that has to survive.\n${tomlLines({ model_provider: 'scripted' })}`,
    '[model_providers.scripted]\n' +
      tomlLines({ name: 'Scripted', base_url: `${url}/v1`, env_key: 'SCRIPTED_KEY', wire_api: 'responses' }),
    ...Object.entries(servers).map(
      ([name, { env = {}, ...fields }]) => `[mcp_servers.${name}]\n${tomlLines(fields)}${tomlLines(env, 'env.')}`,
    ),
  ].join('\n')

/** With its default model, Codex calls tools from a script. @type {Agent} */
const codex = {
  name: 'codex',
  client: 'codex',
  package: '@openai/codex',
  version: '0.177.4',
  api: OPENAI_RESPONSES,
  searchesTools: true,
  file: '~/.codex/config.toml',
  files: (setting) => ({ '~/.codex/config.toml': codexConfig(setting) }),
  env: () => ({ SCRIPTED_KEY: KEY }),
  command: (folder) => [process.execPath, join(folder, 'bin/codex.js'), 'exec', PROMPT],
  call: (entry, tool, args) => ({
    // By default a script that is slow hands back a handle in place of its output.
    script: `// @exec: {"yield_time_ms": 120000}
      const { content } = await tools.mcp__${entry}__${tool}(${JSON.stringify(args)})
      for (const block of content) (block.type === 'image' ? image(block) : text(block.text))`,
  }),
}

/** With this model, Codex calls tools directly. @type {Agent} */
const codexWithoutScripts = {
  ...codex,
  name: 'codex-gpt-5.5',
  command: (folder, entries) => [...codex.command(folder, entries), '--model', 'gpt-5.5'],
  call: (entry, tool, args) => ({ namespace: `mcp__${entry}`, name: tool, args }),
}

/** @type {Agent} */
const gemini = {
  name: 'gemini',
  client: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  api: GEMINI,
  searchesTools: false,
  file: '~/.gemini/settings.json',
  files: ({ project, servers }) => ({
    '~/.gemini/settings.json': {
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      mcpServers: servers,
    },
    '~/.gemini/trustedFolders.json': { [project]: 'TRUST_FOLDER' },
  }),
  env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY }),
  command: (folder) => [
    ...[process.execPath, join(folder, 'bundle/gemini.js')],
    ...['--model', 'gemini-2.5-pro', '--yolo', '--prompt', PROMPT],
  ],
  call: (entry, tool, args) => ({ name: `mcp_${entry}_${tool}`, args }),
}

/** @type {Agent} */
const opencode = {
  name: 'opencode',
  client: 'opencode',
  package: 'opencode-ai',
  version: '1.19.5',
  api: OPENAI_CHAT,
  searchesTools: false,
  file: '~/.config/opencode/opencode.json',
  files: ({ url, servers }) => ({
    '~/.config/opencode/opencode.json': {
      // opencode rewrites a file that lacks this.
      $schema: 'https://opencode.ai/config.json',
      model: 'scripted/model',
      provider: {
        scripted: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: KEY },
          models: { model: { modalities: { input: ['text', 'image'], output: ['text'] } } },
        },
      },
      mcp: Object.fromEntries(
        Object.entries(servers).map(([name, { command, args, env }]) => [
          name,
          { type: 'local', command: [command, ...args], environment: env },
        ]),
      ),
    },
  }),
  env: () => ({ OPENCODE_DISABLE_AUTOUPDATE: '1', OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' }),
  command: (folder) => [join(folder, `../opencode-${PLATFORM}/bin/opencode`), 'run', '--title', 'Checks', PROMPT],
  call: (entry, tool, args) => ({ name: `${entry}_${tool}`, args }),
}

export const AGENTS = [claudeCode, codex, codexWithoutScripts, gemini, opencode]
