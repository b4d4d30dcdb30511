import { createHash } from 'node:crypto'
import { readFile, stat } from 'node:fs/promises'
import path from 'node:path'
import { McpmoorError, oneLine, systemCode } from '@mcpmoor/diagnostics'
import { expand } from '@mcpmoor/env'
import { reasonOf } from '@mcpmoor/store/internal'
import { download, type NetworkOptions } from '../download.ts'
import { type Form, type Recipe, recipeOf } from '../recipe.ts'
import { given, literal } from '../word.ts'
import { MAX_ARCHIVE_BYTES, openArchive } from './archive.ts'
import { bundleEntry, type Place } from './bundle-entry.ts'
import { type Manifest, parseManifest } from './manifest.ts'

const MAX_MANIFEST_BYTES = 4 * 2 ** 20

/** An `.mcpb` file that has been checked, and is held in memory. */
export interface Bundle {
  manifest: Manifest
  sha256: string
  /** Whether it has a file or folder at this relative path. */
  has: (relative: string) => boolean
  /** How to make the entry that starts it from `folder`. */
  recipe(place: { folder: string; home: string }): Recipe
  /** Makes `folder`, whole or not at all. In one that exists, it restores the files that are gone or have changed. */
  unpack(folder: string, signal?: AbortSignal): Promise<void>
}

async function openBundle(bytes: Buffer, what: string, expected?: string): Promise<Bundle> {
  const sha256 = createHash('sha256').update(bytes).digest('hex')
  if (expected !== undefined && expected.toLowerCase() !== sha256) {
    throw new McpmoorError(
      'blocked',
      `${what} has the SHA-256 digest ${sha256}, not ${oneLine(expected).slice(0, 64)}`,
      {
        hint: 'it was changed or damaged after it was published; nothing was installed',
      },
    )
  }
  const archive = await openArchive(bytes, what)
  const manifest = parseManifest(
    new TextDecoder().decode(await archive.read('manifest.json', MAX_MANIFEST_BYTES)),
    what,
  )
  const has = (relative: string) => {
    const name = relative.replace(/\/$/, '')
    return name === '.' || archive.files.some((file) => file === name || file.startsWith(`${name}/`))
  }

  /** An archive that was packed on Windows marks no file as a program. */
  function programsIn(place: Place): string[] {
    const form: Form = { values: ({ default: [usual] }) => [usual ? literal(usual) : given('')], risk() {} }
    const command = expand(bundleEntry(form, manifest, place).command, {}).text
    const entryPoint = manifest.server.type === 'binary' ? (manifest.server.entry_point ?? '') : ''
    return [path.relative(place.folder, command), entryPoint].map((file) => path.posix.normalize(file))
  }

  return {
    manifest,
    sha256,
    has,
    recipe: (place) => recipeOf((form) => bundleEntry(form, manifest, { ...place, has })),
    unpack: async (folder, signal) =>
      archive.unpack(folder, { executable: programsIn({ folder, home: path.dirname(folder), has }), signal }),
  }
}

/** Reads and checks a bundle. With `sha256`, any other content is refused. */
export async function readBundle(file: string, { sha256 }: { sha256?: string } = {}): Promise<Bundle> {
  const unreadable = (error: unknown): never => {
    const reason = systemCode(error) === 'ENOENT' ? 'does not exist' : `cannot be read: ${reasonOf(error)}`
    throw new McpmoorError('usage', `${file} ${reason}`)
  }
  const found = await stat(file).catch(unreadable)
  if (!found.isFile()) throw new McpmoorError('usage', `${file} is no file`)
  if (found.size > MAX_ARCHIVE_BYTES)
    throw new McpmoorError('limit-exceeded', `${file} is too large: it has more than ${MAX_ARCHIVE_BYTES / 2 ** 20} MB`)
  return openBundle(await readFile(file).catch(unreadable), file, sha256)
}

export async function downloadArchive(url: URL, options: NetworkOptions): Promise<Buffer> {
  const what = `the bundle's host ${url.host}`
  const { status, body } = await download(url, { what, maxBytes: MAX_ARCHIVE_BYTES }, options)
  if (status !== 200) throw new McpmoorError('connection-failed', `${what} answered with HTTP ${status}`)
  return body
}

/** Downloads and checks a bundle. With `sha256`, any other content is refused. */
export const downloadBundle = async (url: URL, options: NetworkOptions & { sha256?: string }): Promise<Bundle> =>
  openBundle(await downloadArchive(url, options), `the bundle from ${url.host}`, options.sha256)
