// Seccomp filters, in classic BPF; see seccomp(2).
import { constants } from 'node:fs'
import { BROKERED_CALLS, CALLS, MODE_ARGUMENT, OWN_CALL, SET_ID } from './system-calls.js'

const AUDIT_ARCH: Record<string, number | undefined> = { x64: 0xc000_003e, arm64: 0xc000_00b7 }
const AF_VSOCK = 40
/** Calls of the x32 interface have other numbers. */
const X32 = 0x4000_0000
const [NUMBER, ARCH, FIRST_ARGUMENT] = [0, 4, 16]
const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06]
const [ALLOW, NOTIFY, NO_SUCH_CALL] = [0x7fff_0000, 0x7fc0_0000, 0x5_0000 | 38]
const NOT_SUPPORTED = 0x5_0000 | 95
const OF_ATTRIBUTES = ['setxattr', 'lsetxattr', 'fsetxattr', 'removexattr', 'lremovexattr', 'fremovexattr'] as const
const CHANGING = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT | constants.O_TRUNC

type Program = number[][]

const give = (result: number): Program => [[RETURN, 0, 0, result]]
const when = (test: number, value: number, then: Program): Program => [[test, 0, then.length, value], ...then]
const load = (offset: number) => [LOAD, 0, 0, offset]
const argument = (index: number) => load(FIRST_ARGUMENT + 8 * index)
const onCall = (name: keyof typeof CALLS, then: Program) => (CALLS[name] < 0 ? [] : when(IF_EQUAL, CALLS[name], then))

function assemble(program: Program): Buffer {
  const words = [...program, ...give(ALLOW)].flatMap(([code = 0, ifTrue = 0, ifFalse = 0, value = 0]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    value,
  ])
  return Buffer.from(new Uint32Array(words).buffer)
}

/**
 * For the ways out that no namespace closes: the kernel's keyrings, and the sockets that lead from a virtual machine to
 * its host, which a ring can make too. Absent for an unknown processor.
 */
export function seccompFilter(): Buffer | undefined {
  const arch = AUDIT_ARCH[process.arch]
  if (!arch) return undefined
  const refuse = give(NO_SUCH_CALL)
  return assemble([
    load(ARCH),
    [IF_EQUAL, 1, 0, arch],
    ...refuse,
    load(NUMBER),
    ...when(IF_AT_LEAST, X32, refuse),
    ...(['add_key', 'request_key', 'keyctl', 'io_uring_setup'] as const).flatMap((name) => onCall(name, refuse)),
    ...onCall('socket', [argument(0), ...when(IF_EQUAL, AF_VSOCK, refuse)]),
  ])
}

/** Hands the broker each call that may change a file. */
export function brokerFilter(): Buffer {
  const notify = [argument(5), ...when(IF_EQUAL, OWN_CALL, give(ALLOW)), ...give(NOTIFY)]
  const onlyWith = (index: number, bits: number) => [argument(index), ...when(IF_ANY_BIT, bits, notify), ...give(ALLOW)]
  // No mark gets a set-user-ID bit past the broker.
  const ofMode = (index?: number) => (index ? [argument(index), ...when(IF_ANY_BIT, SET_ID, give(NOTIFY))] : [])
  const special: Record<string, Program | undefined> = {
    open: onlyWith(1, CHANGING),
    openat: onlyWith(2, CHANGING),
    access: onlyWith(1, constants.W_OK),
    faccessat: onlyWith(2, constants.W_OK),
    faccessat2: onlyWith(2, constants.W_OK),
  }
  return assemble([
    load(NUMBER),
    ...BROKERED_CALLS.flatMap((name) => onCall(name, special[name] ?? [...ofMode(MODE_ARGUMENT[name]), ...notify])),
    // Programs fall back from these to a call that the broker knows.
    ...OF_ATTRIBUTES.flatMap((name) => onCall(name, give(NOT_SUPPORTED))),
    ...onCall('fchmodat2', give(NO_SUCH_CALL)),
  ])
}
