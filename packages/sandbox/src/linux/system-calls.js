// @ts-check
// The numbers of Linux's system calls, on x64 and on arm64. -1 marks one that the processor does not have.

/** The calls that change a file by its path. */
// prettier-ignore
const BROKERED = {
  openat: [257, 56], mkdirat: [258, 34], symlinkat: [266, 36], unlinkat: [263, 35], renameat: [264, 38], renameat2: [316, 276],
  linkat: [265, 37], fchmodat: [268, 53], fchmod: [91, 52], utimensat: [280, 88], truncate: [76, 45], faccessat: [269, 48],
  faccessat2: [439, 439], open: [2, -1], creat: [85, -1], mkdir: [83, -1], symlink: [88, -1], unlink: [87, -1], rmdir: [84, -1],
  rename: [82, -1], link: [86, -1], chmod: [90, -1], access: [21, -1], fchownat: [260, 54], fchown: [93, 55], chown: [92, -1],
  lchown: [94, -1],
}
// prettier-ignore
const OTHERS = {
  seccomp: [317, 277], ioctl: [16, 29], close: [3, 57], socket: [41, 198], add_key: [248, 217], request_key: [249, 218],
  keyctl: [250, 219], io_uring_setup: [425, 425], fchmodat2: [452, 452], setxattr: [188, 5], lsetxattr: [189, 6],
  fsetxattr: [190, 7], removexattr: [197, 14], lremovexattr: [198, 15], fremovexattr: [199, 16],
}

/** @typedef {keyof typeof BROKERED} Brokered */

export const BROKERED_CALLS = /** @type {Brokered[]} */ (Object.keys(BROKERED))
export const CALLS = /** @type {Record<Brokered | keyof typeof OTHERS, number>} */ (
  Object.fromEntries(
    Object.entries({ ...BROKERED, ...OTHERS }).map(([name, [x64, arm64]]) => [
      name,
      process.arch === 'x64' ? x64 : arm64,
    ]),
  )
)
/** As a sixth argument, which none of those calls has, this marks the broker's own. It opens no read-only mount. */
export const OWN_CALL = 0x6d6f_6f72
/** Where the calls that change a mode have it. @type {Partial<Record<Brokered, number>>} */
export const MODE_ARGUMENT = { chmod: 1, fchmod: 1, fchmodat: 2 }
export const SET_ID = 0o6000
