const BASE = ['diagnostics', 'raw-json']

/** For each package, the others that its source may import, beside the base. A package may name only those above it. */
const PACKAGES = {
  config: [],
  env: [],
  protocol: [],
  oauth: ['protocol'],
  'tool-schema': [],
  'tool-search': [],
  script: [],
  'output-limits': ['tool-schema'],
  scopes: ['config', 'env'],
  store: ['config'],
  transports: ['protocol', 'env'],
  'store-valkey': ['protocol', 'store', 'output-limits'],
  sandbox: ['config', 'env', 'protocol', 'scopes', 'store', 'transports'],
  registry: ['config', 'env', 'protocol', 'scopes', 'store', 'transports'],
  lock: ['config', 'env', 'protocol', 'scopes', 'store', 'transports'],
  credentials: ['config', 'scopes', 'store', 'transports', 'oauth'],
  loader: ['config', 'env', 'scopes', 'store', 'credentials', 'registry', 'lock'],
  clients: ['config', 'env', 'scopes', 'store', 'credentials', 'loader'],
  'workspace-server': ['env', 'protocol', 'store', 'transports', 'sandbox'],
}
const PARTS = Object.keys(PACKAGES)

/** For each folder, the `@mcpmoor/*` packages that its source may import. Imports point one way. */
export const LAYERS = {
  'packages/diagnostics': [],
  'packages/raw-json': [],
  ...Object.fromEntries(PARTS.map((name) => [`packages/${name}`, [...BASE, ...PACKAGES[name]]])),
  'packages/host': [...BASE, ...PARTS],
  'packages/daemon': [...BASE, ...PARTS, 'host'],
  'packages/telemetry': [...BASE, 'host'],
  'apps/serve': [...BASE, ...PARTS, 'host'],
  'apps/cli': [...BASE, ...PARTS, 'host', 'daemon', 'telemetry', 'serve'],
}
