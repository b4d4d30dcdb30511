import { redact } from '@mcpmoor/diagnostics'
import { type Plan, resolveLaunch } from '@mcpmoor/scopes'

/** What a server says beside its results, such as its name, logs and progress, without the secrets of its entry. */
export function serverWords(plan: Plan | undefined, name: string, text: string): string {
  const server = plan?.servers.find((server) => server.name === name)
  return redact(text, plan && server && resolveLaunch(plan, server).secrets)
}
