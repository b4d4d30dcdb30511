import { isObject } from '@mcpmoor/raw-json'
import { isTooDeep } from './limits.ts'
import { repair } from './repair.ts'
import { comment, declareTypes, indent, nameSource, quote } from './typescript-type.ts'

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
    const root = isObject(schema) && !isTooDeep(schema) ? repair(schema, { tuples: false }) : {}
    const types = declareTypes(root, { name, objectOnly, newName: (hint) => newName(name, hint || 'Part') })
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
