const BASE = ['diagnostics', 'raw-json']
const PARTS = [
  'config',
  'env',
  'scopes',
  'store',
  'protocol',
  'transports',
  'oauth',
  'tool-schema',
  'tool-search',
  'output-limits',
]

/** For each folder, the `@mcpmoor/*` packages that its source may import. Imports point one way. */
export const LAYERS = {
  'packages/diagnostics': [],
  'packages/raw-json': [],
  ...Object.fromEntries(PARTS.map((name) => [`packages/${name}`, BASE])),
  'packages/scopes': [...BASE, 'config', 'env'],
  'packages/store': [...BASE, 'config'],
  'packages/transports': [...BASE, 'protocol', 'env'],
  'packages/output-limits': [...BASE, 'tool-schema'],
  'packages/workspace-server': [...BASE, 'env', 'protocol', 'store', 'transports'],
  'packages/host': [...BASE, ...PARTS],
  'apps/serve': [...BASE, ...PARTS, 'host', 'workspace-server'],
  'apps/cli': [...BASE, ...PARTS, 'host', 'serve'],
}
