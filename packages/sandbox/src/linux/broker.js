// @ts-check
// Where there is no FUSE, the sandbox has the machine's files read-only. The kernel tells us of each call that would
// change one (see seccomp_unotify(2)), and we make it on the program's behalf if the rules allow. Any call that we
// leave to the kernel meets the read-only mounts, so nothing is gained by changing its arguments meanwhile.
import fs from 'node:fs'
import { constants } from 'node:os'
import { failure } from './fuse.js'
import { bytes, hold, PERMISSIONS, RENAME_NOREPLACE, useFor, useInPlace } from './held-paths.js'
import { conversation, sharedPath } from './perl.js'
import { CALLS, MODE_ARGUMENT, OWN_CALL, SET_ID } from './system-calls.js'

const { O_CREAT, O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_TRUNC, O_WRONLY, W_OK } = fs.constants
const [AT_FDCWD, AT_SYMLINK_NOFOLLOW, AT_REMOVEDIR, AT_SYMLINK_FOLLOW] = [-100n, 0x100n, 0x200n, 0x400n]
const [PATH_MAX, MAX_LINKS] = [4096, 40]

/**
 * Takes a seccomp program and a command. It runs the command under that filter, and writes each call to descriptor 3.
 * The answer is `go`, `end ERRNO`, or `call` or `open` with the words of a call to make, where `x…` is a text in hex.
 */
export const BROKER_HELPER = String.raw`
my $filter = pack 'H*', shift;
my $program = pack 'S x6 P', length($filter) / 8, $filter;
open my $peer, '+<&=', 3 or die $!;
my $listener = syscall ${CALLS.seccomp}, 1, 8 | 32, $program;
$listener = syscall ${CALLS.seccomp}, 1, 8, $program if $listener < 0;
die "seccomp: $!\n" if $listener < 0;
my $child = fork // die $!;
if (!$child) { close $peer; exec @ARGV; die "$ARGV[0]: $!\n" }
$SIG{TERM} = 'IGNORE';
umask 0;
if (fork // die $!) { syscall ${CALLS.close}, $listener; waitpid $child, 0; exit($? & 127 ? 128 + ($? & 127) : $? >> 8) }
close STDIN; close STDOUT;
<$peer>;
while (1) {
  my $ready = ''; vec($ready, $_, 1) = 1 for 3, $listener;
  select $ready, undef, undef, undef;
  last if vec $ready, 3, 1;
  my $notice = "\0" x 80;
  if (syscall(${CALLS.ioctl}, $listener, 0xc0502100, $notice) < 0) { select undef, undef, undef, 0.001; next }
  my ($id, @call) = unpack 'Q L x4 l x12 q6', $notice;
  syswrite $peer, "@call\n";
  my ($verb, $number, @words) = split ' ', <$peer> // last;
  my $errno = $verb eq 'end' ? $number : 0;
  if (@words) {
    my @values = map { /^x(.*)/ ? pack('H*', $1) . "\0" : $_ + 0 } @words, (0) x (5 - @words);
    my $result = syscall $number + 0, @values, ${OWN_CALL};
    $errno = $! + 0 if $result < 0;
    if ($verb eq 'open' && !$errno) {
      my $given = pack 'Q L4', $id, 2, $result, 0, $values[2] & 0x80000;
      $errno = !-f "/proc/self/fd/$result" ? 13 : syscall(${CALLS.ioctl}, $listener, 0x40182103, $given) < 0 ? $! + 0 : 0;
      syscall ${CALLS.close}, $result;
      next if !$errno;
    }
  }
  syscall ${CALLS.ioctl}, $listener, 0xc0182101, my $answer = pack 'Q q l L', $id, 0, -$errno, $verb eq 'go';
}`

/** @typedef {(string | number | bigint)[]} Answer */

const GO = ['go']
const hex = (/** @type {string} */ text) => `x${Buffer.from(text, 'latin1').toString('hex')}`
const statsOf = (/** @type {string} */ path) => fs.lstatSync(bytes(path), { bigint: true, throwIfNoEntry: false })
const folderOf = (/** @type {string} */ path) => path.slice(0, path.lastIndexOf('/'))

function isReadOnly(/** @type {string} */ folder) {
  try {
    fs.accessSync(bytes(folder), W_OK)
    return false
  } catch {
    return true
  }
}

/** One call of one process. Whatever it throws, other than a refusal, leaves the call to the kernel. */
class Call {
  /** @type {number[]} */
  held = []
  /** The paths that were written with a slash at the end, which only a folder fits. @type {Set<string>} */
  folders = new Set()

  /** @param {string} pid @param {import('./held-paths.js').Allows} allows @param {string[]} own */
  constructor(pid, allows, own) {
    this.process = `/proc/${pid}`
    this.allows = allows
    this.own = own
  }

  memory(/** @type {bigint} */ address, /** @type {number} */ length) {
    const [data, descriptor] = [Buffer.alloc(length), fs.openSync(`${this.process}/mem`, 'r')]
    this.held.push(descriptor)
    return data.toString('latin1', 0, fs.readSync(descriptor, data, 0, length, address))
  }

  text(/** @type {bigint} */ address) {
    const text = this.memory(address, PATH_MAX)
    if (!text.includes('\0')) throw failure('ENAMETOOLONG')
    return text.slice(0, text.indexOf('\0'))
  }

  /** The real path that the program means, if that is one of the machine's. With no address, it is that of `folder`. */
  path(/** @type {bigint} */ folder, /** @type {bigint} */ address, follows = false, makes = false) {
    const written = address ? this.text(address) : ''
    if (address && !written) throw failure('ENOENT')
    // The C library changes a mode that way when it must not follow a link.
    const [, descriptor] = (follows && /^\/proc\/self\/fd\/(\d+)$/.exec(written)) || []
    const [given, base] = descriptor ? ['', BigInt(descriptor)] : [written, BigInt.asIntN(32, folder)]
    const from = `${this.process}/${base === AT_FDCWD ? 'cwd' : `fd/${base}`}`
    const start = given.startsWith('/') ? '/' : fs.readlinkSync(from, 'latin1')
    if (!start.startsWith('/') || (start.endsWith(' (deleted)') && fs.statSync(from).nlink === 0))
      throw failure('ENOENT')
    const names = `${start}/${given}`.split('/').filter(Boolean)
    const view = `${this.process}/root`
    let [path, links] = ['', 0]
    for (let name; (name = names.shift());) {
      const next = name === '.' ? path : name === '..' ? folderOf(path) : `${path}/${name}`
      const stats = statsOf(view + (next || '/'))
      if (next === '/proc' || next === '/dev' || (!stats && names.length > 0)) throw failure('ENOENT')
      if (stats?.isSymbolicLink() && (follows || names.length > 0)) {
        if (++links > MAX_LINKS) throw failure('ELOOP')
        const target = fs.readlinkSync(bytes(view + next), 'latin1')
        names.unshift(...target.split('/').filter(Boolean))
        if (target.startsWith('/')) path = ''
      } else path = next
    }
    const isSame = (/** @type {string} */ place) => {
      const [inside, outside] = [statsOf(view + (place || '/')), statsOf(place)]
      return inside && inside.ino === outside?.ino && inside.dev === outside.dev
    }
    const isOwn = this.own.some((own) => `${bytes(path).toString()}/`.startsWith(`${own}/`))
    if (isOwn || (!follows && /(^|\/)\.\.?\/*$/.test(given))) throw failure('EXDEV')
    if (!isSame(folderOf(path)) && !(follows && isSame(path))) {
      // It is in an empty folder that hides another. The kernel would refuse too, but tell nobody.
      if (makes && !statsOf(view + path) && isReadOnly(view + folderOf(path))) this.check('write', path)
      throw failure('EXDEV')
    }
    if (given.endsWith('/')) this.folders.add(path)
    return path
  }

  /** @param {import('./held-paths.js').Use} use @param {string} path */
  check(use, path, quietly = false) {
    if (!this.allows(use, bytes(path).toString(), quietly)) throw failure('EACCES')
    return path
  }

  /** For the helper, the file itself. */
  file(/** @type {string} */ path, flags = 0, name = '') {
    const descriptor = hold(path, flags)
    this.held.push(descriptor)
    return hex(sharedPath(descriptor) + name)
  }

  /** A file that is to be changed in place. That it is missing counts before that it is refused. */
  changed(/** @type {string} */ path, quietly = false) {
    const file = this.file(path, this.folders.has(path) ? O_DIRECTORY : 0)
    this.check(useInPlace(path), path, quietly)
    return file
  }

  /** For the helper, a name in its folder. */
  name(/** @type {string} */ path) {
    const name = path.slice(folderOf(path).length) + (this.folders.has(path) ? '/' : '')
    return [AT_FDCWD, this.file(folderOf(path), O_DIRECTORY, name)]
  }

  /** A name that is to be made. That it is taken counts before that it is refused. @param {import('./held-paths.js').Use} use @param {string} path */
  newName(use, path) {
    if (statsOf(path)) throw failure('EEXIST')
    return this.name(this.check(use, path))
  }

  masked(/** @type {bigint} */ mode) {
    const [, mask = '77'] = /^Umask:\s*(\d+)/m.exec(fs.readFileSync(`${this.process}/status`, 'latin1')) ?? []
    return Number(mode & BigInt(PERMISSIONS)) & ~parseInt(mask, 8)
  }
}

/** @typedef {(call: Call, a: bigint, b: bigint, c: bigint, d: bigint, e: bigint) => Answer} Handler */

/** @satisfies {Record<string, Handler>} */
const AT = {
  openat(call, folder, address, given, mode) {
    const flags = Number(BigInt.asIntN(32, given))
    const path = call.path(
      folder,
      address,
      !(flags & O_NOFOLLOW) && !(flags & O_CREAT && flags & O_EXCL),
      !!(flags & O_CREAT),
    )
    const stats = statsOf(path)
    if (flags & O_DIRECTORY || (stats ? !stats.isFile() : !(flags & O_CREAT))) return GO
    const name = call.name(call.check('write', path))
    return ['open', CALLS.openat, ...name, flags | O_NOFOLLOW | O_NONBLOCK, flags & O_CREAT ? call.masked(mode) : 0]
  },
  mkdirat: (call, folder, address, mode) => [
    ...['call', CALLS.mkdirat],
    ...[...call.newName('folder', call.path(folder, address, false, true)), call.masked(mode)],
  ],
  symlinkat: (call, target, folder, address) => [
    ...['call', CALLS.symlinkat],
    ...[hex(call.text(target)), ...call.newName('link', call.path(folder, address))],
  ],
  unlinkat(call, folder, address, flags) {
    const path = call.path(folder, address)
    const use = useFor(bytes(path))
    return ['call', CALLS.unlinkat, ...call.name(call.check(flags & AT_REMOVEDIR ? 'folder' : use, path)), flags]
  },
  renameat2(call, folder, address, newFolder, newAddress, flags) {
    if (Number(BigInt.asIntN(32, flags)) & ~RENAME_NOREPLACE) return ['end', constants.errno.EINVAL]
    const [from, to] = [call.path(folder, address), call.path(newFolder, newAddress)]
    const use = useFor(bytes(from))
    return ['call', CALLS.renameat2, ...call.name(call.check(use, from)), ...call.name(call.check(use, to)), flags]
  },
  linkat(call, folder, address, newFolder, newAddress, flags) {
    const [from, to] = [call.path(folder, address, !!(flags & AT_SYMLINK_FOLLOW)), call.path(newFolder, newAddress)]
    return ['call', CALLS.linkat, ...call.name(call.check('write', from)), ...call.newName(useFor(bytes(from)), to)]
  },
  fchmodat: (call, folder, address, mode) => [
    ...['call', CALLS.fchmodat, AT_FDCWD],
    ...[call.changed(call.path(folder, address, true)), mode & BigInt(PERMISSIONS)],
  ],
  utimensat: (call, folder, address, times, flags) => [
    ...['call', CALLS.utimensat, AT_FDCWD],
    call.changed(call.path(folder, address, !(flags & AT_SYMLINK_NOFOLLOW))),
    times ? hex(call.memory(times, 32)) : 0,
  ],
  // The sandbox knows one user, who owns whatever it makes.
  fchownat(call, folder, address, _user, _group, flags) {
    call.changed(call.path(folder, address, !(flags & AT_SYMLINK_NOFOLLOW)))
    return ['end', 0]
  },
  truncate: (call, address, length) => [
    ...['call', CALLS.truncate],
    ...[call.changed(call.path(AT_FDCWD, address, true)), length],
  ],
  faccessat(call, folder, address, mode) {
    if (!(mode & BigInt(W_OK))) return GO
    const file = call.changed(call.path(folder, address, true), true)
    return ['call', CALLS.faccessat, AT_FDCWD, file, mode]
  },
}

/** @type {Record<import('./system-calls.js').Brokered, Handler>} */
const HANDLERS = {
  ...AT,
  open: (call, path, flags, mode) => AT.openat(call, AT_FDCWD, path, flags, mode),
  creat: (call, path, mode) => AT.openat(call, AT_FDCWD, path, BigInt(O_CREAT | O_WRONLY | O_TRUNC), mode),
  mkdir: (call, path, mode) => AT.mkdirat(call, AT_FDCWD, path, mode),
  symlink: (call, target, path) => AT.symlinkat(call, target, AT_FDCWD, path),
  unlink: (call, path) => AT.unlinkat(call, AT_FDCWD, path, 0n),
  rmdir: (call, path) => AT.unlinkat(call, AT_FDCWD, path, AT_REMOVEDIR),
  rename: (call, from, to) => AT.renameat2(call, AT_FDCWD, from, AT_FDCWD, to, 0n),
  renameat: (call, a, b, c, d) => AT.renameat2(call, a, b, c, d, 0n),
  link: (call, from, to) => AT.linkat(call, AT_FDCWD, from, AT_FDCWD, to, 0n),
  chmod: (call, path, mode) => AT.fchmodat(call, AT_FDCWD, path, mode),
  fchmod: (call, descriptor, mode) => AT.fchmodat(call, descriptor, 0n, mode),
  fchown: (call, descriptor) => AT.fchownat(call, descriptor, 0n, 0n, 0n, 0n),
  chown: (call, path) => AT.fchownat(call, AT_FDCWD, path, 0n, 0n, 0n),
  lchown: (call, path) => AT.fchownat(call, AT_FDCWD, path, 0n, 0n, AT_SYMLINK_NOFOLLOW),
  access: (call, path, mode) => AT.faccessat(call, AT_FDCWD, path, mode),
  faccessat2: AT.faccessat,
}

/**
 * Answers the helper's calls until it has ended.
 *
 * @param {import('node:stream').Duplex} helper
 * @param {import('./held-paths.js').Allows} allows
 * @param {string[]} own Folders that the sandbox has writable.
 */
export async function serveCalls(helper, allows, own) {
  const names = /** @type {(keyof typeof HANDLERS)[]} */ (Object.keys(HANDLERS))
  const handlers = new Map(names.map((name) => [String(CALLS[name]), HANDLERS[name]]))
  const modes = new Map(names.map((name) => [String(CALLS[name]), MODE_ARGUMENT[name]]))
  const ask = conversation(helper, helper)
  for (let notice = await ask(); notice.length > 0;) {
    const [pid = '', number = '', ...words] = notice
    const [a = 0n, b = 0n, c = 0n, d = 0n, e = 0n] = words.map(BigInt)
    const call = new Call(pid, allows, own)
    /** @type {Answer} */
    let answer = GO
    try {
      answer = handlers.get(number)?.(call, a, b, c, d, e) ?? GO
    } catch (error) {
      if (!(error instanceof Error) && /** @type {{ code: string }} */ (error).code === 'EACCES')
        answer = ['end', constants.errno.EACCES]
    }
    // The program holds real descriptors, through which the kernel would set such a bit.
    if (answer === GO && Number([a, b, c][modes.get(number) ?? -1] ?? 0) & SET_ID)
      answer = ['end', constants.errno.EPERM]
    notice = await ask(...answer)
    for (const descriptor of call.held) fs.closeSync(descriptor)
  }
}
