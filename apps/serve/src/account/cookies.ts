import type { IncomingMessage, ServerResponse } from 'node:http'
import { EncryptJWT, jwtDecrypt } from 'jose'
import type { AccountStore } from './account-store.ts'
import type { AccountContext } from './options.ts'

export type SealedCookies = ReturnType<typeof sealedCookies>

/** Cookies whose content the browser can neither read nor change. */
export function sealedCookies(context: AccountContext, store: AccountStore) {
  const { protocol, pathname, port } = new URL(context.pageUrl)
  const isSecure = protocol === 'https:'
  // `__Host-` keeps a neighbouring domain from planting one. Cookies ignore ports and, with it, paths: the name has both.
  const prefix = `${isSecure ? '__Host-' : ''}mcpmoor${port}${pathname.replace(/\W/g, '-')}-`
  const attributes = `HttpOnly; SameSite=Lax; ${isSecure ? 'Secure; Path=/' : `Path=${pathname}`}`

  function write(response: ServerResponse, name: string, text: string, lifeMs: number): void {
    response.appendHeader('set-cookie', `${prefix}${name}=${text}; Max-Age=${lifeMs / 1000}; ${attributes}`)
  }

  return {
    async get<T>({ headers }: IncomingMessage, name: string): Promise<T | undefined> {
      const start = `${prefix}${name}=`
      const cookie = headers.cookie?.split(/; */).find((pair) => pair.startsWith(start))
      if (!cookie) return undefined
      const checks = { audience: context.pageUrl, subject: name, currentDate: new Date(context.now()) }
      return jwtDecrypt<{ value: T }>(cookie.slice(start.length), await store.cookieSecret(), checks).then(
        ({ payload }) => payload.value,
        () => undefined,
      )
    },

    async set(response: ServerResponse, name: string, value: object, lifeMs: number): Promise<void> {
      const sealed = await new EncryptJWT({ value, aud: context.pageUrl, sub: name })
        .setProtectedHeader({ alg: 'dir', enc: 'A256GCM' })
        .setExpirationTime(new Date(context.now() + lifeMs))
        .encrypt(await store.cookieSecret())
      write(response, name, sealed, lifeMs)
    },

    delete: (response: ServerResponse, name: string): void => write(response, name, '', 0),
  }
}
