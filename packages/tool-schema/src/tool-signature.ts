import { isObject } from '@mcpmoor/raw-json'
import { isTooDeep } from './limits.ts'
import { repair } from './repair.ts'
import { comment, declareTypes, nameSource, quote } from './typescript-type.ts'
import type { ServerTools } from './typescript.ts'

const member = (name: string) => (/^[A-Za-z_$][\w$]*$/.test(name) ? `.${name}` : `[${quote(name)}]`)

/** How a script calls this tool, as TypeScript. `resultType` stands in where the tool declares no output schema. */
export function toolSignature(server: string, tool: ServerTools['tools'][number], resultType?: string): string {
  const newName = nameSource()
  const declare = (schema: unknown, word: string) => {
    const root = isObject(schema) && !isTooDeep(schema) ? repair(schema, { tuples: false }) : {}
    const options = {
      name: newName(word),
      objectOnly: word === 'Arguments',
      newName: (hint: string) => newName(word, hint),
    }
    return declareTypes(root, options).map((declaration) => declaration.replace(/^export /, ''))
  }
  const undeclared = resultType ? `${resultType} // as its last result was` : 'unknown'
  return [
    `${comment(tool.description)}tools${member(server)}${member(tool.name)}(args: Arguments): Promise<Result>`,
    ...declare(tool.inputSchema, 'Arguments'),
    ...(tool.outputSchema ? declare(tool.outputSchema, 'Result') : [`type Result = ${undeclared}`]),
  ].join('\n')
}
