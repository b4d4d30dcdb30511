// What each client can take. `serve` loads this file at every start, so it imports no code.
import type { ClientName } from './formats/clients.ts'

/** A limit that is absent is not known, or does not exist. Each is the client's default. */
export interface ClientTraits {
  /** What it calls itself in `clientInfo.name`. */
  names: string[]
  /** Whether it keeps tools out of the model's context and has a search for them. */
  searchesTools: boolean
  /** When it gives up on a tool call. */
  callTimeoutMs?: number
  /** Whether a progress notification starts that time again. */
  progressExtendsCall?: boolean
  /** Whether it moves a long call to the background itself. */
  backgroundsCalls?: boolean
  /** How long its first request to the model waits for a server. One that is slower is left out of it. */
  firstRequestWaitMs?: number
  /** When it gives up on a server that has not answered `initialize`. */
  startTimeoutMs?: number
  /** Where it cuts a tool's result, or moves it to a file. */
  maxResult?: { characters?: number; bytes?: number; lines?: number }
  /** Where it cuts a server's instructions, in characters. */
  maxInstructions?: number
  /** Whether it shows the model only `structuredContent`, when a result has that. */
  prefersStructured?: boolean
  /** Whether it gives the model tools of its own for a server's resources. */
  readsResources?: boolean
  /** Whether it acts on `anthropic/alwaysLoad` and `anthropic/maxResultSizeChars` in a tool's `_meta`. */
  readsAnthropicMeta?: boolean
  /** Absent for a client that works with the models of several providers. */
  profile?: 'claude' | 'openai' | 'gemini'
  /** The longest name of a tool, with the client's prefix. */
  maxNameLength: number
  /** What it puts before a tool's name. `SERVER` stands for the name of the entry. */
  toolPrefix: string
}

/**
 * The first four rows describe Claude Code 2.1.358, Codex 0.177.4, Gemini CLI 0.72.0 and opencode 1.19.5. The others
 * follow documentation and bug reports.
 */
export const CLIENT_TRAITS: Record<ClientName, ClientTraits> = {
  'claude-code': {
    names: ['claude-code'],
    searchesTools: true,
    startTimeoutMs: 30_000,
    backgroundsCalls: true,
    maxResult: { characters: 50_000 },
    prefersStructured: true,
    readsResources: true,
    readsAnthropicMeta: true,
    maxInstructions: 4096,
    profile: 'claude',
    maxNameLength: 64,
    toolPrefix: 'mcp__SERVER__',
  },
  codex: {
    names: ['codex-mcp-client'],
    searchesTools: true,
    // The limit of earlier releases. This one waits longer.
    callTimeoutMs: 120_000,
    startTimeoutMs: 30_000,
    firstRequestWaitMs: 1000,
    // In a script's output. A tool that the model calls directly gets 48,000.
    maxResult: { bytes: 40_000 },
    prefersStructured: true,
    readsResources: true,
    profile: 'openai',
    maxNameLength: 64,
    toolPrefix: 'mcp__SERVER__',
  },
  gemini: {
    names: ['gemini-cli-mcp-client'],
    searchesTools: false,
    callTimeoutMs: 600_000,
    startTimeoutMs: 600_000,
    maxResult: { characters: 40_000 },
    readsResources: true,
    profile: 'gemini',
    maxNameLength: 64,
    toolPrefix: 'mcp_SERVER_',
  },
  opencode: {
    names: ['opencode'],
    searchesTools: false,
    callTimeoutMs: 60_000,
    progressExtendsCall: true,
    startTimeoutMs: 30_000,
    maxResult: { bytes: 51_200, lines: 2000 },
    readsResources: true,
    maxNameLength: 64,
    toolPrefix: 'SERVER_',
  },
  'claude-desktop': {
    names: ['claude-ai'],
    searchesTools: false,
    profile: 'claude',
    maxNameLength: 64,
    toolPrefix: '',
  },
  cursor: { names: ['cursor-vscode'], searchesTools: false, maxNameLength: 59, toolPrefix: 'SERVER' },
  vscode: {
    names: ['Visual Studio Code', 'Visual Studio Code - Insiders'],
    searchesTools: false,
    maxNameLength: 64,
    toolPrefix: 'mcp_SERVER_',
  },
  windsurf: { names: [], searchesTools: false, maxNameLength: 64, toolPrefix: '' },
  zed: { names: ['Zed'], searchesTools: false, maxNameLength: 64, toolPrefix: '' },
}

export type { ClientName }

/** The client that gives this name in `clientInfo`. */
export const clientNamed = (name: string | undefined): ClientName | undefined =>
  (Object.keys(CLIENT_TRAITS) as ClientName[]).find((client) => CLIENT_TRAITS[client].names.includes(name ?? ''))
