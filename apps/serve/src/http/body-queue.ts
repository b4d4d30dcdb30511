/** Lets large bodies be read in order of arrival, so many bytes at a time. The others wait unread in their sockets. */
export class BodyQueue {
  readonly #waiting: { bytes: number; begin: () => void }[] = []
  #room: number

  constructor(maxBytes: number) {
    this.#room = maxBytes
  }

  /** Runs `read` once there is room for `bytes`, which is at most `maxBytes`. */
  async run<T>(bytes: number, read: () => Promise<T>): Promise<T> {
    await new Promise<void>((begin) => {
      this.#waiting.push({ bytes, begin })
      this.#admit()
    })
    try {
      return await read()
    } finally {
      this.#room += bytes
      this.#admit()
    }
  }

  #admit(): void {
    for (let next = this.#waiting[0]; next && next.bytes <= this.#room; next = this.#waiting[0]) {
      this.#waiting.shift()
      this.#room -= next.bytes
      next.begin()
    }
  }
}
