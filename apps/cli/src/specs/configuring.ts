import type { ArgumentSpec, Command, OptionSpec } from '../framework/command.ts'
import { FOR_OFFERED, isBundle, WAIT } from './registry-options.ts'
import { CLIENT_SECRET } from './signing-in.ts'
import { isUrl, NAME, SCOPE, SERVER, TARGET_OPTIONS } from './words.ts'

const NEW_NAME: ArgumentSpec = { name: 'NAME', summary: 'A name of letters, digits, - and _' }

const SAVING: OptionSpec[] = [
  CLIENT_SECRET,
  { name: 'store-secrets', summary: 'Keep literal secrets in the secret store, and write references to them' },
  { name: 'replace', summary: "Replace the scope's entry of this name" },
  { name: 'allow-secrets', summary: 'Write a literal secret to the shared .mcp.json' },
]

export const CONFIGURING: Command[] = [
  {
    name: 'find',
    summary: 'Search the MCP registry for servers to add',
    details: ['It asks the official registry, or the one in MCPMOOR_REGISTRY_URL.'],
    arguments: [{ name: 'WORDS', summary: "Words of a server's ID and description", repeats: true }],
    options: [{ name: 'limit', value: 'N', summary: 'Show at most this many servers; 20 by default' }, WAIT],
    examples: ['mcpmoor find postgres', 'mcpmoor find weather forecast --json'],
    load: () => import('../commands/find.ts'),
  },
  {
    name: 'add',
    summary: 'Add a server',
    details: [
      "Options go before or after the name. Once the command starts, every later word is the server's own.",
      'Write a secret as ${VAR}, in single quotes: the reference is stored, and filled in on connecting.',
      'A local server from a registry or an .mcpb bundle is locked, and sandboxed where the platform can.',
    ],
    arguments: [
      NEW_NAME,
      {
        name: 'COMMAND|URL',
        summary: 'The program to start, the URL of a remote server, or an .mcpb bundle',
        optional: true,
      },
      { name: 'ARGS', summary: "The program's arguments", optional: true, repeats: true },
    ],
    options: [
      SCOPE,
      {
        name: 'transport',
        short: 't',
        value: 'TYPE',
        summary: 'By default stdio for a command, and http or ws for a URL',
        choices: ['stdio', 'http', 'streamable-http', 'sse', 'ws'],
      },
      {
        name: 'env',
        short: 'e',
        value: 'KEY=VALUE',
        summary: 'A variable for the program; one for each -e',
        repeats: true,
        further: /^[A-Za-z_]\w*=/,
      },
      {
        name: 'header',
        short: 'H',
        value: '"KEY: VALUE"',
        summary: 'An HTTP header; one for each -H',
        repeats: true,
        further: /^[\w-]+: /,
      },
      { name: 'client-id', value: 'ID', summary: 'The OAuth client that you registered with the provider' },
      { name: 'callback-port', value: 'PORT', summary: "The port of that client's redirect URL" },
      ...SAVING,
      ...FOR_OFFERED,
      { name: 'web', summary: 'Refused: it adds a claude.ai connector', hidden: true },
    ],
    examples: [
      'mcpmoor add files -- npx -y @modelcontextprotocol/server-filesystem ~/notes',
      "mcpmoor add -s user -e 'API_KEY=${API_KEY}' search npx -y my-search-server",
      "mcpmoor add -s project docs https://example.com/mcp -H 'Authorization: Bearer ${DOCS_TOKEN}'",
      'mcpmoor add weather --registry io.github.example/weather --input UNITS=celsius',
      'mcpmoor add notes notes.mcpb --input folder=~/notes',
    ],
    // A URL may hide in a reference, and options may follow one.
    handsOver: ([, target, ...rest], option) =>
      target !== undefined &&
      rest.length === 0 &&
      !isUrl(target) &&
      !isBundle(target) &&
      (option('transport') ?? 'stdio') === 'stdio',
    load: () => import('../commands/add.ts'),
  },
  {
    name: 'add-json',
    summary: 'Add a server from its JSON entry',
    arguments: [NEW_NAME, { name: 'JSON', summary: 'The entry, or - to read it from stdin' }],
    options: [SCOPE, ...SAVING],
    examples: [
      `mcpmoor add-json docs '{"type": "http", "url": "https://example.com/mcp"}'`,
      'mcpmoor add-json -s user docs - < entry.json',
    ],
    load: () => import('../commands/add-json.ts'),
  },
  {
    name: 'list',
    summary: 'Connect to every server, and show its status',
    options: [
      { name: 'exit-code', summary: 'Fail when a server is unhealthy, or the configuration has an error' },
      { name: 'quiet', short: 'q', summary: 'Show only the servers that are unhealthy' },
    ],
    examples: ['mcpmoor list', 'mcpmoor list --exit-code --quiet', 'mcpmoor list --json'],
    load: () => import('../commands/list.ts'),
  },
  {
    name: 'get',
    summary: "Show a server's entry, its status, and what it says of itself",
    arguments: [SERVER],
    options: TARGET_OPTIONS,
    examples: ['mcpmoor get files', 'mcpmoor get --stdio "node server.js"'],
    load: () => import('../commands/get.ts'),
  },
  {
    name: 'remove',
    summary: 'Remove a server',
    arguments: [NAME],
    options: [{ ...SCOPE, summary: 'The scope to remove it from, when several hold the name' }],
    examples: ['mcpmoor remove files', 'mcpmoor remove -s project docs'],
    load: () => import('../commands/remove.ts'),
  },
]
