import type { Diagnostic } from '@mcpmoor/diagnostics'
import type { Tool } from '@mcpmoor/protocol'
import { fault, mirroredParameters, MODERN_REVISION } from '@mcpmoor/protocol/internal'
import type { RawJson } from '@mcpmoor/raw-json'
import { adaptPrompt, adaptResource, qualifiedName } from '@mcpmoor/tool-schema'
import { toolFaults } from '@mcpmoor/tool-schema/faults'
import type { Lists } from '../connection/catalog.ts'

/** A fault of a server. One of a definition names that, and its `field` is the path inside. */
export interface Finding extends Diagnostic {
  tool?: string
  prompt?: string
  resource?: string
}

/** What is wrong with the tools, prompts and resources that a server lists. */
export function definitionFaults(lists: Lists, revision: string): Finding[] {
  const { tools = [], prompts = [], resources = [], resourceTemplates = [] } = lists
  const findings: Finding[] = toolFindings(tools, revision)
  for (const definition of prompts) {
    const { name: prompt, description } = definition.value
    adaptPrompt(definition, (found) => findings.push({ ...found, prompt }))
    if (description) continue
    const message = 'a person cannot tell what the prompt is for'
    findings.push({ ...fault('warning', 'missing-description', message, 'say what it does', 'description'), prompt })
  }
  for (const definition of resources) {
    const { uri: resource } = definition.value
    adaptResource(definition, (found) => findings.push({ ...found, resource }))
    if (URL.canParse(resource)) continue
    findings.push({
      ...fault('error', 'invalid-uri', 'it is no URI', 'start it with a scheme, such as file://', 'uri'),
      resource,
    })
  }
  for (const definition of resourceTemplates)
    adaptResource(definition, (found) => findings.push({ ...found, resource: definition.value.uriTemplate }))
  return findings
}

function toolFindings(tools: RawJson<Tool>[], revision: string): Finding[] {
  const names = new Map<string, string>()
  return tools.flatMap((definition) => {
    const { name: tool } = definition.value
    // That revision lets a tool return any JSON value.
    const isAllowed = ({ code, field }: Diagnostic) =>
      revision === MODERN_REVISION && code === 'schema-root' && field === 'outputSchema'
    const faults = toolFaults(definition).map((found): Diagnostic =>
      isAllowed(found) ? { ...found, severity: 'warning' } : found,
    )

    const mirrored = mirroredParameters(definition.get('inputSchema'))
    if ('invalid' in mirrored) {
      const message = `clients must leave the tool out: ${mirrored.invalid}`
      faults.push(fault('error', 'mirrored-header', message, 'correct it, or remove it', 'inputSchema'))
    }
    const twin = names.get(qualifiedName('', tool))
    if (twin !== undefined)
      faults.push(fault('error', 'duplicate-name', `clients give it the same name as "${twin}"`, 'rename one', 'name'))
    names.set(qualifiedName('', tool), tool)
    return faults.map((found) => ({ ...found, tool }))
  })
}
