import { McpmoorError } from '@mcpmoor/diagnostics'
import * as z from 'zod/mini'

/** Registries write `null` for a field that is not set. */
export const maybe = <T extends z.ZodMiniType>(schema: T) =>
  z.optional(
    z.pipe(
      z.nullable(schema),
      z.transform((value) => value ?? undefined),
    ),
  )

/** Authors also write a number or `true` where text belongs. */
export const scalar = z.pipe(z.union([z.string(), z.number(), z.boolean()]), z.transform(String))

/** `value` in the shape of `schema`. `what` names it in the error. */
export function inShape<T extends z.ZodMiniType>(schema: T, value: unknown, what: string): z.output<T> {
  const { data, error } = z.safeParse(schema, value)
  if (!error) return data
  const field = error.issues[0]?.path.join('.')
  throw unusable(what, field ? `its ${JSON.stringify(field)} is missing or of the wrong kind` : 'it is no JSON object')
}

/** The error for a fault that only the publisher can mend. */
export const unusable = (what: string, why: string): McpmoorError =>
  new McpmoorError('invalid-config', `${what} cannot be used: ${why}`, { hint: 'tell its publisher' })
