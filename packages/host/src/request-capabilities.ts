import { type ClientCapabilities, RPC, RpcError, type ServerDetails } from '@mcpmoor/protocol'
import { extensionOf, EXTENSIONS } from '@mcpmoor/protocol/internal'
import { RawJson, scalarText } from '@mcpmoor/raw-json'
import type { RequestOptions } from './api.ts'
import type { Runtime } from './runtime.ts'

const BOTH_MODES = { form: {}, url: {} }
/** An extension that we do not know may need methods or kinds of result that we would not pass on. */
const PASSED_ON = ['apps', 'skills', 'events'] as const

/**
 * What one request of revision 2026-07-28 tells its server that we can do: what its own client and audience can, and
 * what the host does by itself, which is roots, hooks, and waiting for a task.
 */
export function requestCapabilities(
  { client, audience: own }: RequestOptions,
  { identity, plan, audience: usual }: Runtime,
  server: ServerDetails,
): ClientCapabilities {
  const declared = client?.capabilities ?? identity.capabilities
  const audience = own ?? usual
  const capabilities: ClientCapabilities = { roots: {} }
  if (plan.elicitationHooks.length > 0) capabilities.elicitation = BOTH_MODES
  else if (audience?.elicit) capabilities.elicitation = declared.elicitation ?? BOTH_MODES
  if (audience?.sample) capabilities.sampling = declared.sampling ?? {}

  const extensions: Record<string, object> = {}
  for (const name of PASSED_ON) {
    const settings = extensionOf(declared, name)
    if (settings) extensions[EXTENSIONS[name]] = settings
  }
  if (extensionOf(server.capabilities, 'tasks') ?? extensionOf(declared, 'tasks')) extensions[EXTENSIONS.tasks] = {}
  if (Object.keys(extensions).length > 0) capabilities.extensions = extensions
  return capabilities
}

/** In revision 2026-07-28, a question that nobody can be asked fails its request with the capability that is missing. */
export function asMissingCapability(error: unknown, method: string, params: RawJson | undefined): unknown {
  if (!(error instanceof RpcError)) return error
  if (error.rpcCode !== RPC.methodNotFound && !error.data?.get('requiredCapabilities')) return error
  const mode = params?.get('mode')?.value === 'url' ? 'url' : 'form'
  const requiredCapabilities =
    method === 'elicitation/create'
      ? { elicitation: { [mode]: {} } }
      : method === 'sampling/createMessage' && { sampling: {} }
  if (!requiredCapabilities) return error
  return new RpcError(RPC.missingCapability, error.serverMessage, { data: RawJson.from({ requiredCapabilities }) })
}

/** SDK 2 words the refusal as a tool's error in the older revisions. Only the start of a result counts, not a quotation. */
const SDK_REFUSAL = `This tool call executes as a task and requires a 2026-07-28 request that declares the "${EXTENSIONS.tasks}"`

/** Whether a server refused a call for want of the tasks extension. */
export function wantsTasks(outcome: unknown): boolean {
  if (outcome instanceof RpcError && outcome.rpcCode === RPC.missingCapability)
    return extensionOf(outcome.data?.get('requiredCapabilities')?.value, 'tasks') !== undefined
  const first = outcome instanceof RawJson ? outcome.get('content')?.items()[0] : undefined
  return scalarText(first?.get('text')?.value).startsWith(SDK_REFUSAL)
}

export const lacksTasks = (): RpcError =>
  new RpcError(RPC.missingCapability, 'the tool needs the tasks extension of revision 2026-07-28', {
    data: RawJson.from({ requiredCapabilities: { extensions: { [EXTENSIONS.tasks]: {} } } }),
  })
