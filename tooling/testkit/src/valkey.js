// @ts-check
import { spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stop } from './processes.js'

/** A loopback port that was free just now, for a program that cannot take port 0. */
export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address())
  await once(server.close(), 'close')
  return port
}

/**
 * Starts `valkey-server` from PATH on loopback, with an append-only file in a temporary folder.
 * @param {{ tls?: { key: string, cert: string }, args?: string[] }} [options]
 */
export async function startValkey({ tls, args = [] } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'mcpmoor-valkey-'))
  const port = await freePort()
  const settings = ['--bind', '127.0.0.1', '--dir', folder, '--appendonly', 'yes', '--save', '']
  if (tls) {
    for (const [name, text] of Object.entries(tls)) writeFileSync(join(folder, name), text)
    settings.push('--tls-port', String(port), '--tls-auth-clients', 'no')
    settings.push('--tls-key-file', join(folder, 'key'), '--tls-cert-file', join(folder, 'cert'))
  }
  settings.push('--port', tls ? '0' : String(port), ...args)
  /** @type {import('node:child_process').ChildProcessWithoutNullStreams} */
  let child

  /** @returns {Promise<void>} */
  function start() {
    child = spawn('valkey-server', settings, { env: { PATH: process.env.PATH } })
    let log = ''
    return new Promise((resolve, reject) => {
      child.on('error', reject).on('close', () => reject(new Error(`valkey-server ended: ${log}`)))
      child.stdout.on('data', (chunk) => (log += chunk).includes('Ready to accept connections') && resolve())
    })
  }

  const kill = () => stop(child, 'SIGKILL')
  const close = () => kill().then(() => rmSync(folder, { recursive: true, force: true }))
  await start().catch((error) => close().then(() => Promise.reject(error)))
  return {
    url: `${tls ? 'rediss' : 'redis'}://127.0.0.1:${port}`,
    /** A fresh value for MCPMOOR_STORE_KEY. */
    key: randomBytes(32).toString('base64'),
    port,
    folder,
    /** @param {NodeJS.Signals} name */
    signal: (name) => child.kill(name),
    kill,
    /** Starts it again after `kill`, on the same port and data. */
    start,
    close,
  }
}
