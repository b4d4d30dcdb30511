import type { IncomingMessage, ServerResponse } from 'node:http'
import { EncryptJWT, jwtDecrypt } from 'jose'
import type { AccountStore } from './account-store.ts'
import type { AccountContext } from './options.ts'

/** Cookies whose content the browser can neither read nor change. */
export class SealedCookies {
  readonly #context: AccountContext
  readonly #store: AccountStore
  readonly #prefix: string
  readonly #attributes: string

  constructor(context: AccountContext, store: AccountStore) {
    const { protocol, pathname, port } = new URL(context.pageUrl)
    const isSecure = protocol === 'https:'
    this.#context = context
    this.#store = store
    // `__Host-` keeps a neighbouring domain from planting one. Cookies ignore ports and, with it, paths: the name has both.
    this.#prefix = `${isSecure ? '__Host-' : ''}mcpmoor${port}${pathname.replace(/\W/g, '-')}-`
    this.#attributes = `HttpOnly; SameSite=Lax; ${isSecure ? 'Secure; Path=/' : `Path=${pathname}`}`
  }

  async get<T>({ headers }: IncomingMessage, name: string): Promise<T | undefined> {
    const start = `${this.#prefix}${name}=`
    const cookie = headers.cookie?.split(/; */).find((pair) => pair.startsWith(start))
    if (!cookie) return undefined
    const checks = { audience: this.#context.pageUrl, subject: name, currentDate: new Date(this.#context.now()) }
    return jwtDecrypt<{ value: T }>(cookie.slice(start.length), await this.#store.cookieSecret(), checks).then(
      ({ payload }) => payload.value,
      () => undefined,
    )
  }

  async set(response: ServerResponse, name: string, value: object, lifeMs: number): Promise<void> {
    const sealed = await new EncryptJWT({ value, aud: this.#context.pageUrl, sub: name })
      .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
      .setExpirationTime(new Date(this.#context.now() + lifeMs))
      .encrypt(await this.#store.cookieSecret())
    this.#write(response, name, sealed, lifeMs)
  }

  delete(response: ServerResponse, name: string): void {
    this.#write(response, name, '', 0)
  }

  #write(response: ServerResponse, name: string, text: string, lifeMs: number): void {
    response.appendHeader('set-cookie', `${this.#prefix}${name}=${text}; Max-Age=${lifeMs / 1000}; ${this.#attributes}`)
  }
}
