import { createHash } from 'node:crypto'
import { readdirSync, readFileSync, rmSync } from 'node:fs'
import path from 'node:path'
import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import { nameIn } from '../pin-summary.ts'
import type { Tree } from '../record.ts'
import type { Target } from '../target.ts'
import { newFolder, runNpm } from './run-npm.ts'

/** Throws unless the tarball that `tree` pins for `spec` has this SHA-256 digest, as an MCP registry may give it. */
export async function checkDigest(target: Target, spec: string, tree: Tree, sha256: string): Promise<void> {
  const { version, integrity = '' } = tree[`node_modules/${nameIn(spec)}`] ?? {}
  const folder = newFolder(target)
  try {
    await runNpm(target, folder, [
      'pack',
      `${nameIn(spec)}@${version}`,
      '--ignore-scripts',
      `--pack-destination=${folder}`,
    ])
    const tarball = readFileSync(path.join(folder, readdirSync(folder).find((file) => file.endsWith('.tgz')) ?? ''))
    const [algorithm = '', pinned] = integrity.split('-')
    const found = createHash('sha256').update(tarball).digest('hex')
    if (found === sha256.toLowerCase() && createHash(algorithm).update(tarball).digest('base64') === pinned) return
    throw new McpmoorError('blocked', `${spec} has the SHA-256 digest ${found}, not ${oneLine(sha256).slice(0, 64)}`, {
      hint: 'it is not the file that its publisher named; nothing was installed',
    })
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}
