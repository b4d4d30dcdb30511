import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs'
import path from 'node:path'
import type { StdioEntry } from '@mcpmoor/config'
import { McpmoorError } from '@mcpmoor/diagnostics'
import { makeFolder, writeAtomic } from '@mcpmoor/store'
import { stampOf } from '@mcpmoor/store/internal'
import type { NetworkOptions } from '../download.ts'
import { type Form, variableFor } from '../recipe.ts'
import { given, literal } from '../word.ts'
import { bundleEntry } from './bundle-entry.ts'
import { downloadArchive, readBundle } from './bundle.ts'
import { parseManifest } from './manifest.ts'

/** Every command loads the plugins, so one that cannot be downloaded must not hold up each of them. */
const DOWNLOAD_TIMEOUT_MS = 10_000
const RETRY_AFTER_MS = 5 * 60_000

export interface PluginBundleOptions extends NetworkOptions {
  plugin: { name: string; root: string; data: string }
  folders: { cache: string; home: string; project: string }
  /** The user's values for the options of the bundle with this name. */
  optionsFor: (server: string) => Readonly<Record<string, readonly string[]>>
}

export interface PluginBundle {
  name: string
  entry: StdioEntry
  /** Puts its files where the entry expects them. Absent when they are there. */
  unpack?: () => Promise<void>
}

const hash = (...parts: string[]) => createHash('sha256').update(parts.join('\0')).digest('hex').slice(0, 16)

/** Downloads a bundle once for each version of its plugin. */
async function downloaded(url: URL, folder: string, options: NetworkOptions): Promise<string> {
  const [file, failure] = [path.join(folder, 'download.mcpb'), path.join(folder, 'failure.txt')]
  if (existsSync(file)) return file
  const failedAt = statSync(failure, { throwIfNoEntry: false })?.mtimeMs ?? 0
  if (Math.abs(Date.now() - failedAt) < RETRY_AFTER_MS) {
    const hint = `it is tried again after ${RETRY_AFTER_MS / 60_000} minutes`
    throw new McpmoorError('connection-failed', readFileSync(failure, 'utf8'), { hint })
  }
  makeFolder(folder, 0o700)
  const bytes = await downloadArchive(url, { timeoutMs: DOWNLOAD_TIMEOUT_MS, ...options }).catch(
    async (error: Error) => {
      await writeAtomic(failure, error.message)
      throw error
    },
  )
  await writeAtomic(file, bytes)
  return file
}

/** The server of a bundle that a plugin names by a path or a URL. Once it is unpacked, only its manifest is read. */
export async function pluginBundle(source: string | URL, options: PluginBundleOptions): Promise<PluginBundle> {
  const { plugin, folders } = options
  const own = path.join(folders.cache, 'plugin-bundles', hash(plugin.root, String(source)))
  const file = typeof source === 'string' ? source : await downloaded(source, own, options)
  const folder = path.join(own, `files-${hash(stampOf(file).id)}`)
  const manifestFile = path.join(folder, 'manifest.json')
  const bundle = existsSync(manifestFile) ? undefined : await readBundle(file)
  const manifest = bundle?.manifest ?? parseManifest(new TextDecoder().decode(readFileSync(manifestFile)), file)
  const name = literal(manifest.name).fixed

  const values = new Map(Object.entries(options.optionsFor(name)))
  const form: Form = {
    // A plugin can run any command in its own .mcp.json, so its bundle gains nothing by a risk.
    risk() {},
    values({ key, required, secret, default: usual }) {
      const set = values.get(key)?.map(given) ?? usual.map(literal)
      if (set.length > 0 || !(required || secret)) return set
      // Claude Code keeps a sensitive value in a store of its own. A variable or a stored secret fills this one.
      const variable = variableFor(`PLUGIN_${plugin.name}`, key)
      return required || variable in options.env ? [given(`\${${variable}}`)] : []
    },
  }
  const variables = {
    CLAUDE_PLUGIN_ROOT: plugin.root,
    CLAUDE_PLUGIN_DATA: plugin.data,
    CLAUDE_PROJECT_DIR: folders.project,
  }
  const has = bundle?.has ?? ((relative: string) => existsSync(path.join(folder, relative)))
  const entry = bundleEntry(form, manifest, { folder, home: folders.home, has, variables })
  if (!bundle) return { name, entry }

  async function unpack() {
    await bundle?.unpack(folder, options.signal)
    if (JSON.stringify(manifest.server).includes('${CLAUDE_PLUGIN_DATA}')) makeFolder(plugin.data)
    const isOld = (other: string) => other.startsWith('files-') && other !== path.basename(folder)
    for (const old of readdirSync(own).filter(isOld)) rmSync(path.join(own, old), { recursive: true, force: true })
  }
  return { name, entry, unpack }
}
