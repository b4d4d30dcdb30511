import type { Diagnostic } from '@mcpmoor/diagnostics'
import type { Prompt, Resource, ResourceTemplate, Tool } from '@mcpmoor/protocol'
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
  return [
    ...toolFindings(tools, revision),
    ...prompts.flatMap((one) => promptFaults(one).map((found) => ({ ...found, prompt: one.value.name }))),
    ...resources.flatMap((one) => resourceFaults(one).map((found) => ({ ...found, resource: one.value.uri }))),
    ...resourceTemplates.flatMap((one) =>
      templateFaults(one).map((found) => ({ ...found, resource: one.value.uriTemplate })),
    ),
  ]
}

function promptFaults(definition: RawJson<Prompt>): Diagnostic[] {
  const faults: Diagnostic[] = []
  const { name, description, arguments: declared = [] } = adaptPrompt(definition, (found) => faults.push(found)).value
  if (!description) {
    const message = 'a person cannot tell what the prompt is for'
    faults.push(fault('warning', 'missing-description', message, 'say what it does', 'description'))
  }
  if (/\s/.test(name)) {
    const message = 'a slash command ends at the first space'
    faults.push(fault('warning', 'illegal-name', message, `call it "${name.trim().replace(/\s+/g, '_')}"`, 'name'))
  }
  const names = new Set<string>()
  for (const { name } of declared) {
    if (names.has(name))
      faults.push(fault('error', 'duplicate-name', `"${name}" is listed twice`, 'rename one', 'arguments'))
    names.add(name)
  }
  return faults
}

function resourceFaults(definition: RawJson<Resource>): Diagnostic[] {
  const faults: Diagnostic[] = []
  const { uri } = adaptResource(definition, (found) => faults.push(found)).value
  if (/\{[+#./;?&]?\w+\*?\}/.test(uri))
    faults.push(
      fault('warning', 'invalid-uri', 'no client fills in its variable', 'list it as a resource template', 'uri'),
    )
  else if (!URL.canParse(uri))
    faults.push(fault('error', 'invalid-uri', 'it is no URI', 'start it with a scheme, such as file://', 'uri'))
  return faults
}

function templateFaults(definition: RawJson<ResourceTemplate>): Diagnostic[] {
  const faults: Diagnostic[] = []
  const { uriTemplate } = adaptResource(definition, (found) => faults.push(found)).value
  if (/[{}]/.test(uriTemplate.replace(/\{[^{}]+\}/g, '')))
    faults.push(fault('error', 'invalid-uri', 'it is no URI template', 'write each variable as {name}', 'uriTemplate'))
  return faults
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
