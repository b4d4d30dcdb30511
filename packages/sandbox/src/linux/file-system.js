// @ts-check
// The machine's files as a confined program sees them: each request is checked by its path, and then carried out.
import fs from 'node:fs'
import { attrOut, dirent, entryOut, failure, openOut, pack, SET } from './fuse.js'
import { bytes, hold, PERMISSIONS, RENAME_NOREPLACE, useFor, useInPlace } from './held-paths.js'
import { Nodes } from './nodes.js'

const { O_APPEND, O_CREAT, O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_RDWR, O_TRUNC, O_WRONLY, W_OK } = fs.constants
const CHANGING = O_WRONLY | O_RDWR | O_TRUNC
const RELEASE_FLOCK = 2
const DT = { unknown: 0, folder: 4, file: 8, link: 10 }
const NO_ENTRY = Buffer.alloc(128)

const numberAt = (/** @type {Buffer} */ body, /** @type {number} */ at) => Number(body.readBigUInt64LE(at))
const namesIn = (/** @type {Buffer} */ body, at = 0) => body.toString('latin1', at).split('\0')
const statsOf = (/** @type {Buffer} */ file) => fs.lstatSync(file, { bigint: true })

/**
 * Runs `work` on the very file that has this path.
 *
 * @template T
 * @param {string} path
 * @param {number} flags
 * @param {(held: string) => T} work
 */
function holding(path, flags, work) {
  const descriptor = hold(path, flags)
  try {
    return work(`/proc/self/fd/${descriptor}`)
  } finally {
    fs.closeSync(descriptor)
  }
}

/** The same for a name in a folder, which need not exist. @template T @param {string} path @param {(file: Buffer) => T} work */
function inFolder(path, work) {
  const at = path.lastIndexOf('/')
  return holding(path.slice(0, at), O_DIRECTORY, (folder) => work(bytes(folder + path.slice(at))))
}

function entriesOf(/** @type {string} */ path) {
  const found = holding(path, O_DIRECTORY, (folder) =>
    fs.readdirSync(folder, { withFileTypes: true, encoding: 'latin1' }),
  )
  const entries = found.map((entry) => ({
    name: entry.name,
    type: entry.isDirectory() ? DT.folder : entry.isFile() ? DT.file : entry.isSymbolicLink() ? DT.link : DT.unknown,
  }))
  const all = [...['.', '..'].map((name) => ({ name, type: DT.folder })), ...entries]
  return all.map(({ name, type }, at) => dirent(bytes(name), at + 1, type))
}

/**
 * @param {import('./held-paths.js').Allows} allows
 * @param {Record<string, string>} substitutes Files that are read in place of others.
 * @param {import('./locks.js').Locks} locks
 * @param {(node: number) => Promise<void>} dropCache
 * @returns {import('./fuse.js').Operations}
 */
export function fileSystem(allows, substitutes, locks, dropCache) {
  const nodes = new Nodes()
  /** @type {Map<number, Buffer[]>} */
  const listings = new Map()
  let lastListing = 0

  const source = (/** @type {string} */ path) => substitutes[path] ?? path
  const child = (/** @type {number} */ id, name = '') => `${nodes.get(id).path}/${name}`

  function checked(/** @type {import('./held-paths.js').Use} */ use, /** @type {string} */ path, quietly = false) {
    if (!allows(use, bytes(path).toString(), quietly) || (use !== 'read' && path in substitutes))
      throw failure('EACCES')
    return path
  }

  /** Makes a file, and tells the kernel of it. @param {string} path @param {(file: Buffer) => unknown} make */
  function created(path, make) {
    const stats = inFolder(path, (file) => (make(file), statsOf(file)))
    return entryOut(nodes.enter(path, stats).id, stats)
  }

  function open(/** @type {string} */ path, /** @type {number} */ flags, mode = 0) {
    checked(flags & (CHANGING | O_CREAT) ? 'write' : 'read', path)
    const kept = (flags & (CHANGING | O_APPEND | O_CREAT | O_EXCL)) | O_NOFOLLOW | O_NONBLOCK
    const descriptor = inFolder(source(path), (file) => fs.openSync(file, kept, mode & PERMISSIONS))
    const stats = fs.fstatSync(descriptor, { bigint: true })
    if (stats.isFile()) return { descriptor, stats }
    fs.closeSync(descriptor)
    throw failure('ESTALE')
  }

  function getattr(/** @type {number} */ id) {
    const { path, open } = nodes.get(id)
    const [descriptor] = open
    return attrOut(descriptor === undefined ? statsOf(bytes(source(path))) : fs.fstatSync(descriptor, { bigint: true }))
  }

  function change(/** @type {string} */ file, /** @type {Buffer} */ body) {
    const fields = body.readUInt32LE(0)
    const stats = fs.statSync(file)
    if (fields & SET.mode) fs.chmodSync(file, body.readUInt32LE(68) & PERMISSIONS)
    if (fields & SET.size) {
      if (fields & SET.handle) fs.ftruncateSync(numberAt(body, 8), numberAt(body, 16))
      else if (stats.isFile()) fs.truncateSync(file, numberAt(body, 16))
    }
    if (!(fields & (SET.atime | SET.mtime))) return
    const given = (/** @type {number} */ at, /** @type {number} */ fractionAt) =>
      Number(body.readBigInt64LE(at)) + body.readUInt32LE(fractionAt) / 1e9
    const atime = fields & SET.atime ? given(32, 56) : stats.atimeMs / 1000
    const mtime = fields & SET.mtime ? given(40, 60) : stats.mtimeMs / 1000
    // Node takes a negative number for the present, and a negative text as it is.
    fs.utimesSync(file, String(atime), String(mtime))
  }

  /** What was read before a lock may have changed since, within one tick of the file's time. @param {number} id @param {Buffer} body @param {AbortSignal} [waiting] */
  async function lock(id, body, waiting) {
    if (await locks.set(nodes.get(id), Buffer.from(body), waiting)) await dropCache(id)
  }

  /** @param {number} id @param {Buffer} body @param {number} namesAt */
  function rename(id, body, namesAt, flags = 0) {
    if (flags & ~RENAME_NOREPLACE) throw failure('EINVAL')
    const [name, newName] = namesIn(body, namesAt)
    const [from, to] = [child(id, name), child(numberAt(body, 0), newName)]
    inFolder(from, (old) => {
      const use = useFor(old)
      checked(use, from)
      inFolder(checked(use, to), (file) => {
        if (flags && fs.lstatSync(file, { throwIfNoEntry: false })) throw failure('EEXIST')
        fs.renameSync(old, file)
      })
    })
    nodes.move(from, to)
  }

  return {
    lookup(id, body) {
      const path = child(id, namesIn(body)[0])
      const stats = fs.lstatSync(bytes(source(path)), { bigint: true, throwIfNoEntry: false })
      return stats ? entryOut(nodes.enter(path, stats).id, stats) : NO_ENTRY
    },
    forget: (id, body) => nodes.forget(id, numberAt(body, 0)),
    batchForget(_, body) {
      for (let at = 8; at < body.length; at += 16) nodes.forget(numberAt(body, at), numberAt(body, at + 8))
    },
    getattr,
    setattr(id, body) {
      const { path, open } = nodes.get(id)
      const [descriptor] = open
      checked(useInPlace(path), path)
      if (descriptor === undefined) holding(path, 0, (file) => change(file, body))
      else change(`/proc/self/fd/${descriptor}`, body)
      return getattr(id)
    },
    access(id, body) {
      const [{ path }, mode] = [nodes.get(id), body.readUInt32LE(0)]
      if (mode & W_OK) checked(useInPlace(path), path, true)
      fs.accessSync(bytes(source(path)), mode)
    },
    statfs(id) {
      const { blocks, bfree, bavail, files, ffree, bsize } = fs.statfsSync(bytes(nodes.get(id).path), { bigint: true })
      return Buffer.concat([pack(blocks, bfree, bavail, files, ffree, Number(bsize), 255, Number(bsize))], 80)
    },

    readlink: (id) => inFolder(nodes.get(id).path, (file) => fs.readlinkSync(file, 'buffer')),
    symlink(id, body) {
      const [name, target = ''] = namesIn(body)
      return created(checked('link', child(id, name)), (file) => fs.symlinkSync(bytes(target), file))
    },
    link: (id, body) =>
      inFolder(checked('write', nodes.get(numberAt(body, 0)).path), (old) =>
        created(checked(useFor(old), child(id, namesIn(body, 8)[0])), (file) => fs.linkSync(old, file)),
      ),
    mkdir: (id, body) =>
      created(checked('folder', child(id, namesIn(body, 8)[0])), (file) =>
        fs.mkdirSync(file, body.readUInt32LE(0) & PERMISSIONS),
      ),
    unlink(id, body) {
      const path = child(id, namesIn(body)[0])
      inFolder(path, (file) => (checked(useFor(file), path), fs.unlinkSync(file)))
      nodes.remove(path)
    },
    rmdir(id, body) {
      const path = checked('folder', child(id, namesIn(body)[0]))
      inFolder(path, fs.rmdirSync)
      nodes.remove(path)
    },
    rename: (id, body) => rename(id, body, 8),
    rename2: (id, body) => rename(id, body, 16, body.readUInt32LE(8)),

    open(id, body) {
      const node = nodes.get(id)
      const { descriptor } = open(node.path, body.readUInt32LE(0))
      node.open.add(descriptor)
      return openOut(descriptor)
    },
    create(id, body) {
      const path = child(id, namesIn(body, 16)[0])
      const { descriptor, stats } = open(path, body.readUInt32LE(0) | O_CREAT, body.readUInt32LE(4))
      const node = nodes.enter(path, stats)
      node.open.add(descriptor)
      return Buffer.concat([entryOut(node.id, stats), openOut(descriptor)])
    },
    read(_, body) {
      const data = Buffer.allocUnsafe(body.readUInt32LE(16))
      return data.subarray(0, fs.readSync(numberAt(body, 0), data, 0, data.length, numberAt(body, 8)))
    },
    write: (_, body) => pack(fs.writeSync(numberAt(body, 0), body, 40, body.readUInt32LE(16), numberAt(body, 8)), 0),
    fsync: (_, body) => fs.fsyncSync(numberAt(body, 0)),
    flush: (id, body) => locks.release(nodes.get(id), body.readBigUInt64LE(16)),
    release(id, body) {
      const node = nodes.get(id)
      fs.closeSync(numberAt(body, 0))
      node.open.delete(numberAt(body, 0))
      if (node.open.size === 0) return locks.release(node)
      return body.readUInt32LE(12) & RELEASE_FLOCK ? locks.release(node, body.readBigUInt64LE(16)) : undefined
    },
    getlk: (id, body) => locks.test(nodes.get(id), body),
    setlk: (id, body) => lock(id, body),
    setlkw: (id, body, interrupted) => lock(id, body, interrupted()),

    // A hidden folder can be opened, since bubblewrap mounts below some of them. It cannot be listed.
    opendir: () => openOut(++lastListing),
    readdir(id, body) {
      const [handle, start] = [numberAt(body, 0), numberAt(body, 8)]
      const listing = (start > 0 && listings.get(handle)) || entriesOf(checked('read', nodes.get(id).path))
      listings.set(handle, listing)
      let [end, room] = [start, body.readUInt32LE(16)]
      while ((room -= listing[end]?.length ?? Infinity) >= 0) end++
      return Buffer.concat(listing.slice(start, end))
    },
    releasedir: (_, body) => void listings.delete(numberAt(body, 0)),
  }
}
