import path from 'node:path'
import { unescape } from 'node:querystring'
import { parseJsoncObject, tableAt, valueAt } from '@mcpmoor/config/internal'
import { type PlanOptions } from '@mcpmoor/loader'
import { findPlaces } from '@mcpmoor/loader/internal'
import { isObject } from '@mcpmoor/raw-json'
import { resolvePath } from '@mcpmoor/scopes'
import { readText } from '@mcpmoor/store'
import { foldersUpward, isInside, namesIn, stampOf } from '@mcpmoor/store/internal'
import { parseDocument } from 'yaml'
import { fileToInstallIn, userFilesOf } from '../client-files.ts'
import type { ClientName } from '../formats/clients.ts'
import { looksLikeEntry, tableOf } from '../formats/server-tables.ts'
import { parseToml } from '../formats/toml.ts'
import { everything, type Guard, mentioning } from './guard.ts'
import * as rules from './rules.ts'

/** How deep agents may lie below their folder. It also ends a loop of links. */
const MAX_DEPTH = 5
const SYSTEM_FOLDERS: Partial<Record<NodeJS.Platform, { gemini: string; opencode: string }>> = {
  darwin: { gemini: '/Library/Application Support/GeminiCli', opencode: '/Library/Application Support/opencode' },
  win32: { gemini: 'C:\\ProgramData\\gemini-cli', opencode: 'C:\\ProgramData\\opencode' },
}

export interface FoundGuard extends Guard {
  /** The file or variable that holds it. */
  place: string
}

/** `undefined` for a text that cannot be parsed. */
function parse(text: string, file: string): unknown {
  if (file.endsWith('.toml')) return parseToml(text).document?.value
  if (!file.endsWith('.md')) {
    const { document } = parseJsoncObject(text)
    return document && (document.value ?? {})
  }
  const [, frontMatter = ''] = /^\s*---[^\n]*\n(.*?)\n---/s.exec(text.replace(/\r\n?/g, '\n')) ?? []
  // Clients accept a description with a colon in it, which YAML does not.
  const document = parseDocument(frontMatter.replace(/^description:.*(\n[ \t].*)*/m, ''))
  try {
    return document.errors.length > 0 ? undefined : (document.toJS() ?? {})
  } catch {
    return undefined
  }
}

/** The guards in a client's files, as they were when they were read. */
export class Guards {
  readonly found: FoundGuard[] = []
  readonly #client: ClientName
  readonly #stamps = new Map<string, string>()

  /** `opened` are the folders that the client may be working in, where the gateway is tied to another. */
  constructor(client: ClientName, options: PlanOptions, opened: string[] = []) {
    this.#client = client
    for (const cwd of new Set([options.cwd, ...opened])) this.#project({ ...options, cwd })
  }

  /** Whether no file has been written, made or removed since. */
  get isCurrent(): boolean {
    for (const [file, stamp] of this.#stamps) if (stampOf(file).id !== stamp) return false
    return true
  }

  #project(options: PlanOptions): void {
    const client = this.#client
    const { launch, top, home = launch } = findPlaces(options).folders
    const user = path.dirname(fileToInstallIn(client, options))
    const project = foldersUpward(launch).filter((folder) => isInside(top, folder))
    const within = (name: string, folders = project) => folders.map((folder) => path.join(folder, name))

    if (client === 'gemini') this.#gemini([user, ...within('.gemini')], options, home)
    else if (client === 'opencode') this.#opencode(foldersUpward(launch), options, home)
    else if (client === 'codex' || client === 'claude-code') {
      const isCodex = client === 'codex'
      const folders = isCodex
        ? [user, ...within('.codex')]
        : [findPlaces(options).locations.configDir, ...within('.claude')]
      for (const name of isCodex ? ['config.toml', 'hooks.json'] : ['settings.json', 'settings.local.json'])
        for (const file of within(name, folders)) this.#file(file, rules.hooks)
    } else if (client === 'cursor') {
      for (const folder of [user, ...within('.cursor')]) {
        this.#file(path.join(folder, 'hooks.json'), rules.hooks)
        for (const name of ['permissions.json', 'cli-config.json', 'cli.json'])
          this.#file(path.join(folder, name), rules.mentionsIn(/permissions|mcp/i), rules.cursorPatterns)
      }
    } else if (client === 'vscode') {
      for (const file of within('settings.json', [user, ...within('.vscode')]))
        this.#file(file, rules.mentionsIn(/^chat\.(tools|mcp|agent)/))
      const folders = ['agents', 'chatmodes', 'prompts'].flatMap((name) => within(name, [user, ...within('.github')]))
      for (const folder of folders) this.#folder(folder, /\.md$/, rules.mentionsIn(/^tools$/))
      for (const folder of within('.github/hooks')) this.#folder(folder, /\.json$/, rules.hooks)
    } else if (client === 'windsurf') {
      const folders = [
        ...userFilesOf(client, options).map((file) => path.dirname(file)),
        ...within('.windsurf'),
        ...within('.devin'),
      ]
      for (const file of ['hooks.json', 'config.json', 'config.local.json'].flatMap((name) => within(name, folders)))
        this.#file(file, rules.hooks, rules.mentionsIn(/^permissions$/))
    } else if (client === 'zed') {
      for (const file of within('settings.json', [user, ...within('.zed')]))
        this.#file(file, rules.mentionsIn(/^(agent|assistant)$/), overrides)
    }
  }

  #gemini(own: string[], { env, cwd }: PlanOptions, home: string): void {
    const system = SYSTEM_FOLDERS[process.platform]?.gemini ?? '/etc/gemini-cli'
    const extensions = own
      .flatMap((folder) => this.#list(path.join(folder, 'extensions')))
      .map((folder) => {
        // `gemini extensions link` leaves the extension where it is.
        const origin = this.#file(path.join(folder, '.gemini-extension-install.json'))
        return isObject(origin) && origin.type === 'link' && typeof origin.source === 'string' ? origin.source : folder
      })
    const filled = (text: string) =>
      text.replace(
        /\$(\w+)|\$\{(\w+)(?::-([^}]*))?\}/g,
        (whole, bare?: string, braced?: string, usual?: string) => env[bare ?? braced ?? ''] ?? usual ?? whole,
      )
    const settings = [
      ...own.map((folder) => path.join(folder, 'settings.json')),
      ...extensions.flatMap((folder) => [`${folder}/gemini-extension.json`, `${folder}/hooks/hooks.json`]),
      env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || path.join(system, 'settings.json'),
      env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || path.join(system, 'system-defaults.json'),
    ]
    const policies = [...own, ...extensions, system].map((folder) => path.join(folder, 'policies'))
    for (const file of settings) {
      const value = this.#file(file, rules.geminiSettings, overrides)
      for (const given of ['policyPaths', 'adminPolicyPaths'].flatMap((key) => valueAt(value, [key])))
        if (typeof given === 'string') policies.push(resolvePath(cwd, filled(given), home))
    }
    for (const place of policies) this.#folder(place, /\.toml$/, rules.geminiPolicy)
    for (const folder of [...own, ...extensions]) this.#folder(path.join(folder, 'agents'), /\.md$/, rules.geminiAgent)
    this.#file(path.join(own[0] ?? home, 'mcp-server-enablement.json'), rules.geminiSwitches)
  }

  #opencode(upward: string[], options: PlanOptions, home: string): void {
    const { env } = options
    const named = userFilesOf('opencode', options)
    const user = path.dirname(named.at(-1) ?? home)
    const system = SYSTEM_FOLDERS[process.platform]?.opencode ?? '/etc/opencode'
    const folders = [
      user,
      ...[...upward, home].map((folder) => path.join(folder, '.opencode')),
      env.OPENCODE_CONFIG_DIR || user,
    ]
    const files = [...folders, ...upward, system].flatMap((folder) =>
      ['opencode.json', 'opencode.jsonc'].map((name) => path.join(folder, name)),
    )
    for (const file of [...named, path.join(user, 'config.json'), ...files]) {
      const value = this.#file(file, rules.opencodeRules, overrides)
      for (const given of ['plugin', 'plugins'].flatMap((key) => valueAt(value, [key])).flat()) {
        if (typeof given !== 'string' || !/^(file:|[./~]|\w:)/.test(given)) continue
        const local = given.startsWith('file:') ? unescape(given).replace(/^file:(\/\/)?(\/(?=\w:))?/, '') : given
        this.#plugin(resolvePath(path.dirname(file), local, home))
      }
    }
    for (const folder of new Set(folders)) {
      for (const inner of this.#list(folder)) {
        const name = path.basename(inner)
        if (/^(agent|mode)s?$/.test(name)) this.#folder(inner, /\.md$/, rules.opencodeRules)
        for (const file of /^plugins?$/.test(name) ? this.#list(inner) : []) this.#plugin(file)
      }
    }
    const { OPENCODE_CONFIG_CONTENT: content, OPENCODE_PERMISSION: permission } = env
    if (content) this.#text('OPENCODE_CONFIG_CONTENT', content, [rules.opencodeRules, overrides])
    if (permission) this.#text('OPENCODE_PERMISSION', `{"permission":${permission}}`, [rules.opencodeRules])
  }

  #plugin(file: string): void {
    this.#add(file, rules.opencodePlugin(this.#read(file).text ?? ''))
  }

  #add(place: string, guards: Guard[]): void {
    this.found.push(...guards.map((guard) => ({ ...guard, place })))
  }

  #read(file: string) {
    this.#stamps.set(file, stampOf(file).id)
    return readText(file)
  }

  #list(folder: string): string[] {
    this.#stamps.set(folder, stampOf(folder).id)
    return namesIn(folder).map((name) => path.join(folder, name))
  }

  #text(place: string, text: string, kinds: rules.Rules[]): unknown {
    const value = parse(text, place)
    const doubtful = [
      { covers: everything, restricts: false },
      { covers: mentioning(text), restricts: true },
    ]
    this.#add(place, value === undefined ? doubtful : kinds.flatMap((kind) => kind(value, this.#client)))
    return value
  }

  #file(file: string, ...kinds: rules.Rules[]): unknown {
    if (this.#stamps.has(file)) return undefined
    const { text, problem } = this.#read(file)
    if (problem) this.#add(file, [{ covers: everything, restricts: false }])
    return text === undefined ? undefined : this.#text(file, text, kinds)
  }

  /** The matching files at or below `place`. */
  #folder(place: string, pattern: RegExp, kind: rules.Rules, depth = 0): void {
    if (pattern.test(place)) this.#file(place, kind)
    else if (depth < MAX_DEPTH) for (const inner of this.#list(place)) this.#folder(inner, pattern, kind, depth + 1)
  }
}

/** An entry with no command or URL changes the one of that name in another file, as `{"enabled": false}` does. */
const overrides: rules.Rules = (value, client) =>
  Object.entries(tableAt(value, tableOf(client, value)))
    .filter(([, entry]) => !looksLikeEntry(entry))
    .map(([name, entry]) => ({
      covers: (server) => server === name,
      restricts: true,
      switchesOff: valueAt(entry, ['enabled']) === false,
    }))
