import type { ChildProcess } from 'node:child_process'
import type { Socket as UdpSocket } from 'node:dgram'
import { closeSync, openSync, readFileSync } from 'node:fs'
import type { Server } from 'node:net'
import { release } from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { attempt } from '@mcpmoor/diagnostics'
import { writeAtomic } from '@mcpmoor/store'
import { realPath } from '@mcpmoor/store/internal'
import { findProgram } from '../environment.ts'
import { type Env, textOf } from '../files/paths.ts'
import { answerDns } from '../network/dns.ts'
import { Relay } from '../network/relay.ts'
import { type Confined, type Job, unavailable } from '../platform.ts'
import { MOUNT_POINT, mountOptions, temporaryFolder } from './mounts.ts'
import { plainMounts } from './plain-mounts.ts'
import { brokerFilter, seccompFilter } from './seccomp.ts'
import type { Order, Report } from './supervisor.js'

/** Above the ports that the kernel hands out. */
const PROXY_PORT = 61_080
/** The first that can answer a call with a descriptor. */
const BROKER_KERNEL = '5.14'
const SYSTEM_PATH = '/usr/bin:/bin:/usr/sbin:/sbin:/run/current-system/sw/bin'
const CAPABILITIES = ['CAP_SYS_ADMIN', 'CAP_NET_ADMIN', 'CAP_NET_BIND_SERVICE', 'CAP_SETFCAP']
/** Every name is asked of the host, which knows the allowed ones. */
const NAME_FILES = {
  '/etc/resolv.conf': 'nameserver 127.0.0.1\n',
  '/etc/hosts': '127.0.0.1 localhost\n::1 localhost\n',
}
const MOUNT = `"$0" -in -t fuse -o fd=3,rootmode=40000,user_id=0,group_id=0,nosuid,nodev mcpmoor ${MOUNT_POINT} && echo >&4 && exec "$@" 3>&- 4>&-`
const NAMESPACES_HINT =
  'the sandbox needs user namespaces: on Ubuntu, run "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"; in a container, let it make namespaces and mounts'

/** The programs that make a sandbox. It throws if something is missing. */
function toolsIn(env: Env) {
  const bwrap = findProgram('bwrap', env.PATH)
  if (!bwrap)
    throw unavailable(
      'bubblewrap (bwrap) is not on the PATH',
      'install the package "bubblewrap", as with: sudo apt install bubblewrap',
    )
  const [unshare, mount, ip] = ['unshare', 'mount', 'ip'].map((name) => findProgram(name, SYSTEM_PATH))
  const perl = findProgram('perl', SYSTEM_PATH) ?? findProgram('perl', env.PATH)
  if (!perl) throw unavailable('perl was not found', 'install the package "perl-base" or "perl"')
  // A container may show the device, and still not let it be opened.
  const hasFuse = env.MCPMOOR_SANDBOX_FUSE !== '0' && attempt(() => (closeSync(openSync('/dev/fuse', 'r+')), true))
  const mountFuse = hasFuse && unshare && mount ? [unshare, '--mount', '/bin/sh', '-c', MOUNT, mount] : undefined
  if (!mountFuse && release().localeCompare(BROKER_KERNEL, 'en', { numeric: true }) < 0)
    throw unavailable(
      `/dev/fuse cannot be used, and Linux is older than ${BROKER_KERNEL}`,
      'install the packages "fuse3" and "mount", or start the container with --device /dev/fuse',
    )
  return { bwrap, perl, ip, mountFuse }
}

async function substitutesIn(folder: string): Promise<Record<string, string>> {
  const substitutes: Record<string, string> = {}
  for (const [name, text] of Object.entries(NAME_FILES)) {
    const file = path.join(folder, path.basename(name))
    if (textOf(file) !== text) await writeAtomic(file, text)
    substitutes[name] = Buffer.from(realPath(file)).toString('latin1')
  }
  return substitutes
}

/** The TCP ports that something on this machine listens on. */
function listeningPorts(): number[] {
  const tables = ['tcp', 'tcp6'].map((name) => attempt(() => readFileSync(`/proc/net/${name}`, 'utf8')) ?? '')
  return [...tables.join('').matchAll(/:([\dA-F]{4}) 0+:0000 0A /g)].map(([, port = '']) => parseInt(port, 16))
}

/**
 * Two sandboxes, one in the other. The outer has no network, and runs the supervisor. The inner runs the program, with
 * its own processes and no privileges, on the files that the supervisor serves. Without FUSE it has them read-only, and
 * the supervisor makes its changes.
 */
export async function bubblewrap(job: Job): Promise<Confined> {
  const { bwrap, perl, ip, mountFuse } = toolsIn(job.userEnv)
  const filter = seccompFilter()?.toString('base64')
  if (!filter) throw unavailable(`the processor is ${process.arch}`, 'the sandbox needs x64 or arm64')
  const substitutes = await substitutesIn(path.join(job.cache, 'sandbox'))
  const temporary = temporaryFolder(job.needed)
  const env = job.environment({ temporary, proxyPort: PROXY_PORT })
  const plain = mountFuse ? undefined : plainMounts(job.rules, job.needed, temporary, substitutes)
  // Given through a pipe, since every user can read a command line.
  const options = [
    ...['--unshare-user', '--unshare-pid', '--unshare-ipc', '--unshare-cgroup-try', '--cap-drop', 'ALL'],
    ...['--uid', String(process.getuid?.()), '--gid', String(process.getgid?.()), '--chdir', job.cwd],
    ...(plain?.options ?? mountOptions(job.rules, job.code, temporary)),
    ...Object.entries(env).flatMap(([name, value]) => ['--setenv', name, value]),
  ]
  if (options.some((option) => option.includes('\0')))
    throw unavailable('a path or a variable holds a NUL', 'remove it')
  const inner = [bwrap, '--args', '5', '--info-fd', '6', '--seccomp', '7', '--', job.command, ...job.args]
  const command = [...(mountFuse ?? []), ...inner]
  const broker = plain && { filter: brokerFilter().toString('hex'), own: job.rules.own, mounted: plain.mounted }

  const relay = new Relay(job.hosts, job.userEnv, job.onDenial)
  const listened = new Set<number>()
  const waiting: (() => void)[] = []
  let supervisor: ChildProcess | undefined
  let isRunning = false

  /** Resolves once the supervisor has carried the order out, or has ended. */
  const order = (message: Order) =>
    new Promise<void>((resolve) => {
      if (!supervisor?.connected) return resolve()
      waiting.push(resolve)
      supervisor.send(message, () => {})
    })

  /** A program that ignores the proxy finds a listener on each port that it may have a use for. */
  function newPorts(): number[] {
    const wanted = [
      PROXY_PORT,
      80,
      443,
      ...job.hosts.ports,
      ...(job.hosts.allowsEveryLocalPort ? listeningPorts() : []),
    ]
    const ports = [...new Set(wanted)].filter((port) => !listened.has(port))
    for (const port of ports) listened.add(port)
    return ports
  }

  function receive(report: Report, socket: unknown): void {
    if (report.type === 'done') waiting.shift()?.()
    else if (report.type === 'running') isRunning = true
    else if (report.type === 'denied') job.onDenial({ use: report.use, target: report.file, why: report.why })
    else if (report.type === 'dns') {
      relay.keep(answerDns(socket as UdpSocket, (name) => relay.addressFor(name, report.everyAddress)))
    } else relay.accept(socket as Server, PROXY_PORT)
  }

  return {
    target: {
      command: bwrap,
      args: [
        ...['--unshare-user', '--unshare-net', '--uid', '0', '--gid', '0', '--dev-bind', '/', '/', '--cap-drop', 'ALL'],
        ...CAPABILITIES.flatMap((name) => ['--cap-add', name]),
        ...[process.execPath, fileURLToPath(new URL('./supervisor.js', import.meta.url))],
      ],
      // The entry's variables, such as NODE_OPTIONS or LD_PRELOAD, must not reach what runs outside the inner sandbox.
      env: {},
      cwd: '/',
      ipc(child) {
        supervisor = child.on('message', receive).once('exit', () => waiting.splice(0).forEach((resolve) => resolve()))
        void order({
          rules: job.rules,
          ports: newPorts(),
          start: { command, options, filter, broker, perl, ip, substitutes },
        })
      },
    },
    update(rules) {
      const ports = job.hosts.allowsEveryLocalPort ? newPorts() : []
      return rules || ports.length > 0 ? order({ rules, ports }) : undefined
    },
    setupHint: () => (isRunning ? undefined : NAMESPACES_HINT),
    close: () => relay.close(),
  }
}
