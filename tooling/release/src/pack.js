import { run } from './run.js'

/** Packs a package as `changeset publish` does, which leaves it to pnpm. Gives the tarball and the paths in it. */
export async function pack(folder, destination, env) {
  const report = await run('npx', ['--no', '--', 'pnpm', 'pack', '--json', '--pack-destination', destination], {
    cwd: folder,
    env,
  })
  const { filename, files } = JSON.parse(report)
  return { tarball: filename, files: files.map(({ path }) => path) }
}
