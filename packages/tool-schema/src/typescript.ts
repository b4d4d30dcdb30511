// Tools as TypeScript: a module of types for a program, and one signature for a script.
import { comment, declareTypes, indent, isIdentifier, nameSource, quote } from './typescript-type.ts'

export interface ServerTools {
  server: string
  tools: readonly { name: string; description?: unknown; inputSchema?: unknown; outputSchema?: unknown }[]
}

/** A TypeScript module with the argument and result types of these tools, which also types `host.call`. */
export function typeScriptFor(servers: readonly ServerTools[]): string {
  const newName = nameSource()
  const declarations: string[] = []

  function declare(schema: unknown, words: string[], objectOnly: boolean, description?: unknown): string {
    const name = newName(...words)
    const types = declareTypes(schema, { name, objectOnly, newName: (hint) => newName(name, hint || 'Part') })
    declarations.push(comment(description) + types.join('\n\n'))
    return name
  }

  const members = [...new Map(servers.map(({ server, tools }) => [server, tools]))].map(([server, tools]) => {
    const entries = [...new Map(tools.map((tool) => [tool.name, tool])).values()].map((tool) => {
      const args = declare(tool.inputSchema, [server, tool.name, 'Arguments'], true, tool.description)
      const result = tool.outputSchema ? declare(tool.outputSchema, [server, tool.name, 'Result'], false) : 'unknown'
      return `${quote(tool.name)}: { arguments: ${args}; structured: ${result} }`
    })
    return block(`${quote(server)}:`, entries)
  })

  const augmentation = block("declare module '@mcpmoor/host'", [block('interface ToolTypes', members)])
  return `${[
    '// Written by `mcpmoor types`. Run it again when a server changes.\n/* eslint-disable */\nexport {}',
    ...declarations,
    `// @ts-ignore: the types above are of use without @mcpmoor/host too.\n${augmentation}`,
  ].join('\n\n')}\n`
}

const block = (head: string, lines: string[]) =>
  lines.length > 0 ? `${head} {\n${indent(lines.join('\n'))}\n}` : `${head} {}`

const member = (name: string) => (isIdentifier(name) ? `.${name}` : `[${quote(name)}]`)

/** How a script calls this tool, as TypeScript. `resultType` stands in where the tool declares no output schema. */
export function toolSignature(server: string, tool: ServerTools['tools'][number], resultType?: string): string {
  const newName = nameSource()
  const declare = (schema: unknown, word: string) => {
    const name = newName(word)
    const types = declareTypes(schema, {
      name,
      objectOnly: word === 'Arguments',
      newName: (hint) => newName(word, hint),
    })
    return types.map((declaration) => declaration.replace(/^export /, ''))
  }
  const undeclared = resultType ? `${resultType} // as its last result was` : 'unknown'
  return [
    `${comment(tool.description)}tools${member(server)}${member(tool.name)}(args: Arguments): Promise<Result>`,
    ...declare(tool.inputSchema, 'Arguments'),
    ...(tool.outputSchema ? declare(tool.outputSchema, 'Result') : [`type Result = ${undeclared}`]),
  ].join('\n')
}
