import { run } from './run.js'

/** Packs a package as `changeset publish` does, which leaves it to pnpm. Gives the tarball and the paths in it. */
export async function pack(folder, destination, env) {
  const report = await run('npx', ['--no', '--', 'pnpm', 'pack', '--json', '--pack-destination', destination], {
    cwd: folder,
    env,
  })
  const tarball = JSON.parse(report).filename
  // The report's own list leaves out the licence that pnpm adds from the root.
  const listing = await run('tar', ['-tzf', tarball], { cwd: folder, env })
  return {
    tarball,
    files: listing
      .trim()
      .replace(/^package\//gm, '')
      .split(/\r?\n/),
  }
}
