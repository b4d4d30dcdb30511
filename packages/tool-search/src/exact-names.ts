import type { SearchableTool } from './tool-fields.ts'

/** Returns a function that gives the tools with exactly this name, in any form; failing that, in any case. */
export function nameLookup<T extends SearchableTool>(tools: readonly T[]): (name: string) => T[] {
  const [exact, anyCase] = [new Map<string, Set<T>>(), new Map<string, Set<T>>()]
  const add = (names: Map<string, Set<T>>, name: string, tool: T) =>
    names.set(name, (names.get(name) ?? new Set<T>()).add(tool))

  // Listed names go in first: one of them may also be the bare name of another server's tool.
  const forms = [(tool: T) => [tool.name, tool.qualified], (tool: T) => [`${tool.server}/${tool.tool}`, tool.tool]]
  for (const namesOf of forms) {
    for (const tool of tools) {
      for (const name of namesOf(tool)) {
        add(exact, name, tool)
        add(anyCase, name.toLowerCase(), tool)
      }
    }
  }
  return (name) => {
    const bare = name.trim().replace(/^(["'`])(.*)\1$/, '$2')
    return [...(exact.get(name) ?? exact.get(bare) ?? anyCase.get(bare.toLowerCase()) ?? [])]
  }
}
