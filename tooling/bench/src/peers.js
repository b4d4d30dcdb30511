import { cachedInstall } from '@mcpmoor/testkit/cached-install'
import { join } from 'node:path'

export const PEERS = {
  mcporter: { version: '0.12.3', node: 24 },
  'mcp-hub': { version: '4.2.1', node: 18 },
}

/** The path of a peer's program. */
export const installPeer = (name) => join(cachedInstall(name, PEERS[name].version), 'dist', 'cli.js')
