import { once } from 'node:events'
import { existsSync, mkdtempSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { ignore } from '@mcpmoor/protocol/internal'
import { realPath } from '@mcpmoor/store/internal'
import { Relay } from '../network/relay.ts'
import { type Confined, type Job, unavailable } from '../platform.ts'
import { seatbeltProfile } from './profile.ts'

const SANDBOX_EXEC = '/usr/bin/sandbox-exec'

/** Runs the program under a profile, with the relay as its proxy. A profile cannot be changed once it applies. */
export async function seatbelt(job: Job): Promise<Confined> {
  if (!existsSync(SANDBOX_EXEC))
    throw unavailable(`${SANDBOX_EXEC} is missing`, 'it is a part of macOS, so repair the system')
  const temporary = realPath(mkdtempSync(path.join(tmpdir(), 'mcpmoor-')))
  const listener = createServer().listen(0, '127.0.0.1')
  await once(listener, 'listening')
  const { port: proxyPort } = listener.address() as AddressInfo
  const relay = new Relay(job.hosts, job.userEnv, job.onDenial)
  relay.accept(listener, proxyPort)

  const rules = { ...job.rules, own: [...job.rules.own, temporary] }
  const profile = seatbeltProfile(rules, job.hosts.allowsEveryLocalPort ? ['*'] : [proxyPort, ...job.hosts.localPorts])
  return {
    target: {
      command: SANDBOX_EXEC,
      args: ['-p', profile, '--', job.command, ...job.args],
      env: job.environment({ temporary, proxyPort }),
      cwd: job.cwd,
    },
    update: () => undefined,
    setupHint: () => undefined,
    close() {
      relay.close()
      rm(temporary, { recursive: true, force: true }).catch(ignore)
    },
  }
}
