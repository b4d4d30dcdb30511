import { isAbsolute, resolve } from 'node:path'
import type { Context } from './context.ts'

/** The absolute path that a typed one means. No shell expands the `~` of `@~/file`, or of a desktop app's arguments. */
export function pathOf(context: Context, typed: string): string {
  const path = typed.replace(/^~(?=$|[\\/])/, () => context.env.HOME ?? context.env.USERPROFILE ?? '~')
  return isAbsolute(path) ? resolve(path) : resolve(context.cwd, path)
}
