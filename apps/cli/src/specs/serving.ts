import type { Command, OptionSpec } from '../framework/command.ts'
import { CLIENTS } from './words.ts'

const OVER_HTTP: OptionSpec[] = [
  { name: 'drain-timeout', value: 'TIME', summary: 'How long calls may go on after SIGTERM (default: 25s)' },
  { name: 'store', value: 'URL', summary: 'Be one of the replicas that share this Valkey. Needs MCPMOOR_STORE_KEY' },
  {
    name: 'replica-address',
    value: 'HOST[:PORT]',
    summary: 'Where other replicas reach this one (default: its address towards Valkey)',
    needs: ['store'],
  },
  { name: 'allow-host', value: 'NAME', summary: 'Also answer to this host name', repeats: true },
  { name: 'allow-origin', value: 'URL', summary: 'Let pages of this web origin call the gateway', repeats: true },
  { name: 'public-url', value: 'URL', summary: 'The address by which clients reach /mcp through a proxy' },
  { name: 'jwt-issuer', value: 'URL', summary: 'Accept JWTs that this issuer signed' },
  { name: 'jwt-audience', value: 'AUD', summary: "The audience that they must name (default: the gateway's URL)" },
  { name: 'jwt-scope', value: 'SCOPE', summary: 'A scope that they must have', repeats: true },
  { name: 'jwt-jwks', value: 'URL', summary: "Where the issuer's keys are (default: as its metadata says)" },
  {
    name: 'login-client-id',
    value: 'ID',
    summary: "Serve the users' account page, as this client of the issuer (secret: MCPMOOR_LOGIN_CLIENT_SECRET)",
    needs: ['jwt-issuer'],
  },
  {
    name: 'login-scope',
    value: 'SCOPE',
    summary: 'A scope that the page asks for, in place of the usual ones',
    repeats: true,
    needs: ['login-client-id'],
  },
  {
    name: 'key-max-age',
    value: 'TIME',
    summary: "How long personal keys outlast the issuer's last word on their user (default: 168h)",
    needs: ['login-client-id'],
  },
  {
    name: 'max-user-processes',
    value: 'N',
    summary: 'How many server processes each user may have (default: 8)',
    needs: ['jwt-issuer'],
  },
  {
    name: 'max-processes',
    value: 'N',
    summary: 'How many all users may have together, on each replica (default: 100)',
    needs: ['jwt-issuer'],
  },
]

export const SERVE: Command = {
  name: 'serve',
  summary: 'Serve every configured server to an agent, as one MCP server',
  details: [
    'The agent starts with a few small tools, finds the others with search_tools, and runs them with call_tool. Set ENABLE_TOOL_SEARCH=false to list them all. Changes to the configuration apply at once.',
    'With --http, clients must send a bearer token: MCPMOOR_SERVE_TOKEN, a JWT from --jwt-issuer, or else one that the gateway makes and keeps in a file.',
  ],
  options: [
    { name: 'servers', value: 'A,B', summary: 'Serve only these', repeats: true, complete: 'server' },
    {
      name: 'client',
      value: 'NAME',
      summary: 'The agent that starts this gateway, as "install" names it',
      choices: CLIENTS,
    },
    {
      name: 'schema-profile',
      value: 'NAME',
      summary: "Adapt tools' schemas to this model API (default: the agent's, else claude)",
      choices: ['claude', 'openai', 'gemini'],
    },
    { name: 'no-prefix', summary: "List a sole server's tools and prompts under their own names" },
    { name: 'workspace', summary: 'Add tools that read and write files inside the roots' },
    { name: 'shell', summary: 'Add a tool that runs shell commands' },
    {
      name: 'channels',
      value: 'A,B',
      summary: 'Let these servers push messages to the agent',
      repeats: true,
      complete: 'server',
    },
    {
      name: 'claude-code-servers',
      value: 'HOW',
      summary: 'include or omit the servers that Claude Code loads itself (default: omit for Claude Code only)',
      choices: ['include', 'omit'],
    },
    { name: 'idle-stop', value: 'TIME', summary: 'Stop a stdio server that was not used for this long, such as 10m' },
    { name: 'audit', value: 'FILE', summary: 'Append a JSON line for each operation and refusal', complete: 'file' },
    { name: 'audit-payloads', summary: 'Put arguments and results into those lines', needs: ['audit'] },
    { name: 'no-session-persistence', summary: 'Do not save the originals of images' },
    {
      name: 'http',
      value: '[HOST:]PORT',
      summary: 'Serve many clients over HTTP, on loopback unless HOST says otherwise',
    },
    ...OVER_HTTP.map((spec) => ({ ...spec, needs: ['http', ...(spec.needs ?? [])] })),
  ],
  examples: [
    'mcpmoor serve',
    'mcpmoor serve --servers files,github --schema-profile openai',
    'mcpmoor serve --http 8808',
  ],
  load: () => import('../commands/serve.ts'),
}

export const SEARCH: Command = {
  name: 'search',
  summary: 'Find tools by what they do',
  arguments: [{ name: 'QUERY', summary: "A few words, or a tool's exact name", repeats: true }],
  options: [{ name: 'limit', short: 'n', value: 'N', summary: 'How many to show (default: 5)' }],
  examples: ['mcpmoor search read a file', 'mcpmoor search --limit 20 --json issue'],
  load: () => import('../commands/search.ts'),
}
