// @ts-check
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stop, until } from './processes.js'

/**
 * Starts `nginx` from PATH on a loopback port. `location` is a file with the settings of `location /`, in which the
 * upstream `mcpmoor` stands for the loopback ports in `upstreams`.
 * @param {{ port: number, upstreams: number[], location: string }} options
 */
export async function startNginx({ port, upstreams, location }) {
  const folder = mkdtempSync(join(tmpdir(), 'mcpmoor-nginx-'))
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`)
  const servers = upstreams.map((upstream) => `server 127.0.0.1:${upstream} fail_timeout=1s;`)
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off; master_process off; pid nginx.pid; error_log stderr crit;
    events { worker_connections 4096; }
    http {
      access_log off; ${temporary.join(' ')}
      upstream mcpmoor { ${servers.join(' ')} keepalive 256; }
      server { listen 127.0.0.1:${port}; location / { include ${JSON.stringify(location)}; } }
    }`,
  )
  const child = spawn('nginx', ['-p', folder, '-c', 'nginx.conf', '-e', 'stderr'], { env: { PATH: process.env.PATH } })
  let log = ''
  child.stderr.on('data', (chunk) => (log += chunk))
  const close = () => stop(child, 'SIGKILL').then(() => rmSync(folder, { recursive: true, force: true }))
  try {
    await once(child, 'spawn')
    await until(() => {
      if (child.exitCode !== null) throw new Error(`nginx ended: ${log}`)
      const socket = connect(port, '127.0.0.1')
      return once(socket, 'connect')
        .catch(() => false)
        .finally(() => socket.destroy())
    })
  } catch (error) {
    await close()
    throw error
  }
  return { origin: `http://127.0.0.1:${port}`, close }
}
