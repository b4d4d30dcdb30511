import { publishedPackages } from '@mcpmoor/testkit/workspace'
import { expect, test } from 'vitest'
import cli from '../../../apps/cli/package.json' with { type: 'json' }
import root from '../../../package.json' with { type: 'json' }

test.each(publishedPackages())('$name has what a registry shows, and the version of the rest', ({ manifest }) => {
  expect(manifest).toMatchObject({ version: cli.version, license: 'MIT', type: 'module', engines: root.engines })
  expect(manifest.description).toBeTruthy()
  expect(manifest.keywords).toContain('mcp')
})

test('the CLI needs no other package, so that its tarball installs alone', () => {
  expect({ ...cli.dependencies, ...cli.peerDependencies }).toEqual({})
})

test('the root stands in for the CLI when npm installs it from a git URL', () => {
  expect(root.bin).toEqual({ mcpmoor: `apps/cli/${cli.bin.mcpmoor}` })
  expect(root.optionalDependencies).toEqual(cli.optionalDependencies)
  expect(JSON.stringify(root)).not.toMatch(/"(workspace|catalog):/)
  expect(root.scripts.setup).toContain(root.packageManager)
})
