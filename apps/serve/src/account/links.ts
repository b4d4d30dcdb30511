import { createHash } from 'node:crypto'

export const KEY_PREFIX = 'mcpmoor_'

/** Says whom a link is for. It grants nothing, so it needs no secret: the page compares it with whoever signs in. */
export const linkTag = (user: string, server: string): string =>
  createHash('sha256')
    .update(JSON.stringify([user, server]))
    .digest('base64url')
    .slice(0, 22)

export const linkTo = (pageUrl: string, user: string, server: string): string =>
  `${pageUrl}?${new URLSearchParams({ server, for: linkTag(user, server) }).toString()}`
