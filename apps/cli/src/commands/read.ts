import { didYouMean, McpmoorError } from '@mcpmoor/diagnostics'
import { type Host, parseMention } from '@mcpmoor/host'
import { readMedia } from '@mcpmoor/output-limits/media'
import { isObject } from '@mcpmoor/raw-json'
import { mediaSaverFor, printResult } from '../display/print-result.ts'
import { hintOf } from '../display/remedy.ts'
import { warnOfFaults } from '../display/result-faults.ts'
import { resourceText } from '../display/result-text.ts'
import type { Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { requestOptions } from '../servers/command-host.ts'
import { commandPlan } from '../servers/plan-options.ts'
import { useServer } from '../servers/use-server.ts'

export async function run(cli: Invocation): Promise<void> {
  const [first = '', second] = cli.args
  const plan = await commandPlan(cli)
  const names = plan.servers.map(({ name }) => name)
  const wanted = second === undefined ? parseMention(first, names) : { server: first, uri: second }
  if (!wanted) throw usage('URI is missing', 'give SERVER URI, or @server:uri')

  const { uri } = wanted
  const label = `Reading ${uri}`
  const { host, server } = await useServer(cli, wanted.server, plan)
  const options = requestOptions(cli, label, host, server)
  const save = mediaSaverFor(cli, /[^/]*$/.exec(uri)?.[0].replace(/\.\w+$/, '') || 'resource')
  const reading = host
    .readResource(server, uri, options)
    .catch((error: unknown) => explain(error, host, server, uri, cli.signal))
  const result = await cli.out.progress.during(label, reading)
  await warnOfFaults(cli, result, 'resource', host, server)

  const contents = result.get('contents')?.items() ?? []
  const only = contents.length === 1 ? contents[0]?.value : undefined
  const wantsBytes = !cli.stdout.isTTY && !cli.flag('json') && !cli.flag('save-images')
  if (!wantsBytes || !isObject(only) || typeof only.blob !== 'string') {
    return printResult(cli, result, save, (save) => resourceText(result, save))
  }
  const media = readMedia(only.blob, only.mimeType)
  if (!media) {
    throw new McpmoorError('server-error', `the data of ${uri} is not base64`, { hint: 'see it with --json', server })
  }
  if (media.damage) cli.out.warn(`${uri} is not a usable image: ${media.damage}`)
  cli.stdout.write(media.bytes)
}

/** A URI need not be listed to be readable, so the list is consulted only once the server has refused. */
async function explain(error: unknown, host: Host, server: string, uri: string, signal: AbortSignal): Promise<never> {
  if (!(error instanceof McpmoorError) || error.code !== 'server-error') throw error
  const uris = (await host.resources(server, { signal }).catch(() => [])).map(({ definition }) => definition.value.uri)
  if (uris.includes(uri)) throw error
  // Not found is -32002 up to revision 2025-11-25, and -32602 after it and in the SDKs.
  const isUnknown = 'rpcCode' in error && (error.rpcCode === -32002 || error.rpcCode === -32602)
  throw new McpmoorError(isUnknown ? 'unknown-resource' : error.code, error.message, {
    hint: didYouMean(uri, uris) ?? hintOf(error),
    server,
  })
}
