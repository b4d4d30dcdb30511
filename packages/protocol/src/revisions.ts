/** The stateless revision: no `initialize`, and every request names its revision and the client's capabilities. */
export const MODERN_REVISION = '2026-07-28'

/** The revisions that open with `initialize`, newest first. */
export const SESSION_REVISIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05', '2024-10-07'] as const

export const isSessionRevision = (revision: unknown): revision is string =>
  (SESSION_REVISIONS as readonly unknown[]).includes(revision)

/** The reserved keys of `_meta`. */
export const META = {
  revision: 'io.modelcontextprotocol/protocolVersion',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  logLevel: 'io.modelcontextprotocol/logLevel',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
  subscription: 'io.modelcontextprotocol/subscriptionId',
  relatedTask: 'io.modelcontextprotocol/related-task',
} as const

/** The severities of a log message, lowest first. */
export const LOG_LEVELS = ['debug', 'info', 'notice', 'warning', 'error', 'critical', 'alert', 'emergency']
