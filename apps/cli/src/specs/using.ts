import type { Command } from '../framework/command.ts'
import { ANY_SERVER, isJoinedName, SAVE_IMAGES, SERVER, TARGET_OPTIONS, TIMEOUT, WATCH } from './words.ts'

export const USING: Command[] = [
  {
    name: 'tools',
    summary: 'List tools, or describe one',
    arguments: [
      ANY_SERVER,
      { name: 'TOOL', summary: 'The tool to describe in full', optional: true, complete: 'tool' },
    ],
    options: TARGET_OPTIONS,
    examples: ['mcpmoor tools', 'mcpmoor tools files', 'mcpmoor tools files read_text_file'],
    load: () => import('../commands/tools.ts'),
  },
  {
    name: 'call',
    summary: 'Call a tool',
    details: [
      "Each key=value is typed and checked by the tool's schema, so id=007 stays a string where one is wanted. Repeat a key to make a list, and write a.b=1 or a.0.b=1 for what is nested. key:=JSON gives exact JSON, and key@=FILE reads the value from a file (- for stdin).",
      'A pipe gets one value: the structured content if there is any, and else the text. After a tool, --help describes that tool.',
    ],
    arguments: [
      { ...SERVER, summary: `${SERVER.summary}; or server__tool, which names both` },
      { name: 'TOOL', summary: "The tool's name", optional: true, complete: 'tool' },
      { name: 'KEY=VALUE', summary: "The tool's arguments", optional: true, repeats: true, complete: 'argument' },
    ],
    options: [
      {
        name: 'args',
        value: 'JSON|@FILE|-',
        summary: 'The arguments as a JSON object; a key=value overrides its member',
      },
      { name: 'text', summary: "Print only the result's text" },
      { name: 'structured', summary: "Print only the result's structured content, as JSON" },
      { name: 'no-validate', summary: 'Send the arguments unchecked, and do not check the result' },
      TIMEOUT,
      SAVE_IMAGES,
      WATCH,
      ...TARGET_OPTIONS,
    ],
    examples: [
      'mcpmoor call files read_text_file path=notes.txt head=10',
      'mcpmoor call files write_file path=copy.txt content@=notes.txt',
      `mcpmoor call https://example.com/mcp search --args '{"query": "tides"}' --json`,
      'mcpmoor call --stdio "node server.js" add a=1 b=2 --watch',
    ],
    explains: ([target = '', tool]) => tool !== undefined || isJoinedName(target),
    load: () => import('../commands/call.ts'),
  },
  {
    name: 'run',
    summary: 'Run a script that calls tools',
    details: [
      'The script is the body of an async function, in JavaScript or TypeScript. "await tools.SERVER.TOOL(arguments)" calls a tool. What the script returns goes to stdout, and what it logs to stderr. It has no files, network or environment of its own.',
    ],
    arguments: [{ name: 'FILE', summary: 'The script, or - for stdin' }],
    options: [{ ...TIMEOUT, summary: 'Give up on a tool call after this long, such as 500ms, 30s or 5m' }],
    examples: ['mcpmoor run report.ts', 'mcpmoor run - --json < report.ts'],
    load: () => import('../commands/run.ts'),
  },
  {
    name: 'resources',
    summary: 'List resources and resource templates',
    arguments: [ANY_SERVER],
    options: TARGET_OPTIONS,
    examples: ['mcpmoor resources', 'mcpmoor resources docs --json'],
    load: () => import('../commands/resources.ts'),
  },
  {
    name: 'read',
    summary: 'Print a resource',
    arguments: [
      { ...SERVER, summary: `${SERVER.summary}; or @server:uri, which names both` },
      { name: 'URI', summary: "The resource's URI", optional: true },
    ],
    options: [TIMEOUT, SAVE_IMAGES, ...TARGET_OPTIONS],
    examples: ['mcpmoor read docs file:///guide.md', 'mcpmoor read @docs:file:///logo.png > logo.png'],
    load: () => import('../commands/read.ts'),
  },
  {
    name: 'prompts',
    summary: 'List prompts',
    arguments: [ANY_SERVER],
    options: TARGET_OPTIONS,
    examples: ['mcpmoor prompts', 'mcpmoor prompts github'],
    load: () => import('../commands/prompts.ts'),
  },
  {
    name: 'prompt',
    summary: 'Print a prompt, filled in',
    details: ['After /mcp__server__prompt, values need no keys: they fill the arguments in order.'],
    arguments: [
      { ...SERVER, summary: `${SERVER.summary}; or /mcp__server__prompt, which names both` },
      { name: 'PROMPT', summary: "The prompt's name", optional: true },
      {
        name: 'KEY=VALUE',
        summary: "The prompt's arguments; key@=FILE reads one from a file",
        optional: true,
        repeats: true,
      },
    ],
    options: [TIMEOUT, SAVE_IMAGES, ...TARGET_OPTIONS],
    examples: ['mcpmoor prompt github pr_review number=456', 'mcpmoor prompt /mcp__github__pr_review 456'],
    load: () => import('../commands/prompt.ts'),
  },
]
