import { isObject } from '@mcpmoor/raw-json'

/** The identifiers of the protocol's extensions. */
export const EXTENSIONS = {
  apps: 'io.modelcontextprotocol/ui',
  tasks: 'io.modelcontextprotocol/tasks',
  skills: 'io.modelcontextprotocol/skills',
  events: 'io.modelcontextprotocol/events',
} as const

/** The settings with which a client or a server declares an extension, or `undefined` if it does not. */
export function extensionOf(capabilities: unknown, name: keyof typeof EXTENSIONS): Record<string, unknown> | undefined {
  const settings =
    isObject(capabilities) && isObject(capabilities.extensions) && capabilities.extensions[EXTENSIONS[name]]
  return isObject(settings) ? settings : undefined
}
