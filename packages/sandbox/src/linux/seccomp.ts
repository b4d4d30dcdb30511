// A seccomp filter, in classic BPF, for the ways out that no namespace closes; see seccomp(2).

/** For each processor: its `AUDIT_ARCH`, and the numbers of `socket` and of `add_key`, `request_key` and `keyctl`. */
const PROCESSORS: Record<string, { arch: number; socket: number; keys: number[] } | undefined> = {
  x64: { arch: 0xc000_003e, socket: 41, keys: [248, 249, 250] },
  arm64: { arch: 0xc000_00b7, socket: 198, keys: [217, 218, 219] },
}
/** A ring can make sockets too. */
const IO_URING_SETUP = 425
const AF_VSOCK = 40
/** Calls of the x32 interface have other numbers. */
const X32 = 0x4000_0000
const [NUMBER, ARCH, FIRST_ARGUMENT] = [0, 4, 16]
const [LOAD, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06]
const [ALLOW, NO_SUCH_CALL] = [0x7fff_0000, 0x5_0000 | 38]

/** Closes the kernel's keyrings, and the sockets that lead from a virtual machine to its host. Absent for an unknown processor. */
export function seccompFilter(): Buffer | undefined {
  const processor = PROCESSORS[process.arch]
  if (!processor) return undefined
  const refuse = [RETURN, 0, 0, NO_SUCH_CALL]
  const refuseIf = (test: number, value: number) => [[test, 0, 1, value], refuse]
  const program = [
    [LOAD, 0, 0, ARCH],
    [IF_EQUAL, 1, 0, processor.arch],
    refuse,
    [LOAD, 0, 0, NUMBER],
    ...refuseIf(IF_AT_LEAST, X32),
    ...[...processor.keys, IO_URING_SETUP].flatMap((call) => refuseIf(IF_EQUAL, call)),
    [IF_EQUAL, 0, 3, processor.socket],
    [LOAD, 0, 0, FIRST_ARGUMENT],
    ...refuseIf(IF_EQUAL, AF_VSOCK),
    [RETURN, 0, 0, ALLOW],
  ]
  const words = program.flatMap(([code = 0, ifTrue = 0, ifFalse = 0, value = 0]) => [
    code | (ifTrue << 16) | (ifFalse << 24),
    value,
  ])
  return Buffer.from(new Uint32Array(words).buffer)
}
