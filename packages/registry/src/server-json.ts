// The parts of server.json (schema 2025-12-11) that an entry is made from. Other fields are passed over.
import * as z from 'zod/mini'
import { maybe, scalar } from './shape.ts'

const text = maybe(z.string())
const flag = maybe(z.boolean())

const input = {
  description: text,
  format: text,
  placeholder: text,
  value: maybe(scalar),
  default: maybe(scalar),
  choices: maybe(z.array(scalar)),
  isRequired: flag,
  isSecret: flag,
}
const variables = maybe(z.record(z.string(), z.object(input)))

/** An argument, a variable or a header. */
const field = z.object({ ...input, variables, type: text, name: text, valueHint: text, isRepeated: flag })
const fields = maybe(z.array(field))

const remote = z.object({ type: z.string(), url: z.string(), headers: fields, variables })

const serverPackage = z.object({
  registryType: z.string(),
  registryBaseUrl: text,
  identifier: z.string(),
  version: text,
  fileSha256: text,
  transport: maybe(z.object({ type: text })),
  runtimeArguments: fields,
  packageArguments: fields,
  environmentVariables: fields,
})

export const serverJson = z.object({
  name: z.string(),
  version: z.string(),
  title: text,
  description: text,
  packages: maybe(z.array(serverPackage)),
  remotes: maybe(z.array(remote)),
})

export type Field = Partial<z.output<typeof field>>
export type Remote = z.output<typeof remote>
export type Package = z.output<typeof serverPackage>
export type ServerJson = z.output<typeof serverJson>
