// A Seatbelt profile. Of the rules that match an operation, the last one counts.
import { foldersUpward, isFolder } from '@mcpmoor/store/internal'
import { type FileRules, fixedPlaces, GIT_DATA } from '../files/file-access.js'

const words = (text: string) => text.trim().split(/\s+/)

/** Logging, users and groups, fonts and the checking of certificates. The keychain and the pasteboard are not here. */
const SERVICES = words(`
  logd system.logger system.notification_center system.opendirectoryd.libinfo system.opendirectoryd.membership
  bsd.dirhelper fonts FontObjectsServer trustd trustd.agent PowerManagement.control`)
/** `kern.procargs2`, which gives another process's environment, is not here. */
const FACTS = words(`
  hw. machdep.cpu. vm. kern.os kern.max kern.version kern.hostname kern.argmax kern.ngroups kern.boottime kern.usrstack
  kern.secure_kernel kern.proc. sysctl.proc_ net.routetable.`)

const text = (value: string) => `"${value.replace(/[\\"]/g, '\\$&')}"`
const escaped = (value: string) => value.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
/** The disk ignores case, and a profile's expressions have no flag for that. */
const anyCase = (pattern: string) =>
  pattern.replace(/[a-z]/gi, (letter) => `[${letter.toLowerCase()}${letter.toUpperCase()}]`)
const matching = (pattern: string) => `(regex ${text(pattern)})`
const globs = (pattern: string) => (pattern ? [matching(anyCase(pattern))] : [])
const below = (places: string[]) => places.map((place) => `(subpath ${text(place)})`)
const unless = (filter: string, places: string[]) =>
  `(require-all ${[filter, ...below(places).map((place) => `(require-not ${place})`)].join(' ')})`
/** With no filter a rule would apply to everything. */
const rule = (start: string, filters: string[]) => (filters.length > 0 ? [`(${start}\n  ${filters.join('\n  ')})`] : [])

/** `ports` are those of this machine that may be reached, the proxy's among them; `*` stands for all. */
export function seatbeltProfile(rules: FileRules, ports: (number | '*')[]): string {
  const { patterns, own, opened } = rules
  const programsOwn = `^${escaped(rules.home.replace(/\/$/, ''))}/(\\.|Library(/|$))`
  const hidden = [
    ...[...below(rules.stores), matching(anyCase(patterns.secret))].map((filter) => unless(filter, opened)),
    unless(matching(programsOwn), [...rules.shown, ...opened]),
    ...rules.denyRead.map((folder) =>
      unless(
        `(subpath ${text(folder)})`,
        rules.excepted.filter((file) => file.startsWith(`${folder}/`)),
      ),
    ),
    ...globs(patterns.denyRead),
  ]
  const isWritable = (file: string) => foldersUpward(file).some((folder) => rules.write.includes(folder))
  const holders = fixedPlaces(rules).filter((file) => isWritable(file) && isFolder(file))
  const relevant = (places: string[]) =>
    places.filter((place) => isWritable(place) || rules.write.some((root) => foldersUpward(root).includes(place)))
  const sockets = own.map((folder) => `(subpath ${text(folder)})`)
  return [
    '(version 1)',
    '(deny default)',
    '(allow process-exec process-fork ipc-posix-sem ipc-posix-shm iokit-get-properties system-socket file-read*)',
    '(allow process-info* signal (target same-sandbox))',
    ...rule(
      'allow sysctl-read',
      FACTS.map((prefix) => `(sysctl-name-prefix ${text(prefix)})`),
    ),
    ...rule(
      'allow mach-lookup',
      SERVICES.map((name) => `(global-name ${text(`com.apple.${name}`)})`),
    ),
    ...rule('allow file-write-data file-ioctl', [matching('^/dev/(null|zero|u?random|dtracehelper|fd/[0-9]+)$')]),
    ...rule('allow file-write*', below(rules.write)),
    ...rule('deny file-write*', [
      ...below(relevant(rules.protect)),
      ...[patterns.protected, patterns.protectedFile].map((one) => matching(anyCase(one))),
    ]),
    ...rule(
      'allow file-write*',
      rules.gitData.map((git) => matching(`^${escaped(git)}/${GIT_DATA}`)),
    ),
    // A folder that is moved takes what it holds out of reach of the rules.
    ...rule('deny file-write-create file-write-unlink', [
      ...holders.map((folder) => `(literal ${text(folder)})`),
      matching(anyCase(patterns.holder)),
    ]),
    ...rule('deny file-write*', [...below(rules.denyWrite), ...globs(patterns.denyWrite)]),
    ...rule('deny file-read-data file-write*', hidden),
    ...rule('allow file-read-data file-write* file-write-create file-write-unlink', below(own)),
    ...rule('allow network-bind network-inbound', [
      '(local ip "localhost:*")',
      ...sockets.map((place) => `(local unix-socket ${place})`),
    ]),
    ...rule('allow network-outbound', [
      ...ports.map((port) => `(remote ip "localhost:${port}")`),
      ...sockets.map((place) => `(remote unix-socket ${place})`),
    ]),
  ].join('\n')
}
