import { redact } from '@mcpmoor/diagnostics'
import { maskedList, type RequestOptions } from '@mcpmoor/host'
import type { Prompt, Resource, ResourceTemplate, Tool } from '@mcpmoor/protocol'
import { isTrue, type RawJson } from '@mcpmoor/raw-json'
import { isDeepStrictEqual } from 'node:util'
import { promptSchema } from '../arguments/prompt-arguments.ts'
import { promptText } from '../commands/prompt.ts'
import { mediaSaver } from '../display/media-files.ts'
import { faultLines, faultsOf } from '../display/result-faults.ts'
import { printableResult, resourceText } from '../display/result-text.ts'
import { tags } from '../display/signature.ts'
import { styled, type Text } from '../framework/text.ts'
import { progressAmount } from '../servers/command-host.ts'
import { failureLine } from './failure-line.ts'
import { form } from './form.ts'
import { page } from './page.ts'
import type { Panel, Screen } from './screen.ts'

/** The expressions of a URI template that hold one variable: `{id}`, and `{+path}`, whose value keeps its slashes. */
const VARIABLE = /\{(\+?)(\w+)\}/g

export const descriptionOf = ({ description }: { description?: unknown }): string =>
  typeof description === 'string' ? description.trim() : ''

/** Shows a request's progress and then its outcome. Leaving the page cancels it. */
async function run(
  panel: Panel,
  path: string[],
  work: (options: RequestOptions) => Promise<{ body: string; failed?: boolean; notes?: Text[] }>,
  earlier?: Screen,
) {
  const left = new AbortController()
  const began = performance.now()
  let content: Text[] = [styled('cyan', '… Running'), styled('dim', 'Going back cancels it.')]
  const screen = page(panel, { path, content: () => content, onClose: () => left.abort() })
  screen.onRestart = (server, isShown) => server === path[0] && isShown && void run(panel, path, work, screen)
  if (earlier) panel.replace(earlier, screen)
  else panel.open(screen)
  const options: RequestOptions = {
    signal: left.signal,
    onProgress({ value }) {
      const { message = '' } = value
      content = content.with(0, [styled('cyan', '… Running'), ` ${progressAmount(value)} ${redact(String(message))}`])
      panel.redraw()
    },
  }
  try {
    const { body, failed, notes = [] } = await panel.request(path[0] ?? '', () => work(options))
    const verdict = failed ? styled('red', '✘ The tool reported a failure') : styled('green', '✔ Done')
    content = [[verdict, styled('dim', ` · ${Math.round(performance.now() - began)} ms`)], ...notes, '', body]
  } catch (error) {
    content = [[styled('red', '✘ '), failureLine(error)]]
  }
  panel.redraw()
}

export function toolForm(panel: Panel, server: string, tool: Tool, initial?: RawJson): Screen {
  let latest = tool
  const current = async () =>
    maskedList(panel.host, await panel.host.tools(server), 'form').find(
      ({ definition }) => definition.value.name === tool.name,
    )?.definition.value
  const path = [server, tool.name]
  const intro = [tags(tool).map((tag) => [tag, ' ']), descriptionOf(tool)]
  const submit = (args: object) =>
    run(panel, path, async (options) => {
      const result = await panel.host.call(server, tool.name, args, options)
      const notes = faultLines(await faultsOf(result, latest, panel.host.status(server)), panel.host, server)
      return { body: printableResult(result, mediaSaver(tool.name)) ?? '', failed: isTrue(result.value.isError), notes }
    })
  const screen = form(panel, { path, intro, schema: tool.inputSchema, initial, action: 'Run', submit })
  screen.onRestart = async (restarted) => {
    if (restarted !== server) return
    latest = (await current().catch(() => undefined)) ?? latest
    if (!isDeepStrictEqual(latest, tool)) panel.replace(screen, toolForm(panel, server, latest, screen.entered()))
  }
  return screen
}

export function getPrompt(panel: Panel, server: string, prompt: Prompt): void {
  const path = [server, prompt.name]
  const submit = (args: object) =>
    run(panel, path, async (options) => ({
      body: promptText(await panel.host.getPrompt(server, prompt.name, args, options), mediaSaver(prompt.name)),
    }))
  panel.open(form(panel, { path, intro: descriptionOf(prompt), schema: promptSchema(prompt), action: 'Get', submit }))
}

export function readResource(panel: Panel, server: string, resource: Resource | ResourceTemplate): unknown {
  const read = (uri: string) =>
    run(panel, [server, uri], async (options) => ({
      body: resourceText(await panel.host.readResource(server, uri, options), mediaSaver('resource')),
    }))
  if (typeof resource.uri === 'string') return read(resource.uri)

  const template = String(resource.uriTemplate)
  // A template with other operators is offered whole, to be edited into a URI.
  const isSimple = !template.replace(VARIABLE, '').includes('{')
  const names = isSimple ? Array.from(template.matchAll(VARIABLE), ([, , name = '']) => name) : ['uri']
  const field = { type: 'string', default: isSimple ? undefined : template }
  return panel.open(
    form(panel, {
      path: [server, template],
      intro: descriptionOf(resource),
      schema: { properties: Object.fromEntries(names.map((name) => [name, field])), required: names },
      action: 'Read',
      submit({ value }) {
        const given = value as Record<string, string>
        const fill = (_: string, plus: string, name: string) =>
          (plus ? encodeURI : encodeURIComponent)(given[name] ?? '')
        return read(isSimple ? template.replace(VARIABLE, fill) : (given.uri ?? ''))
      },
    }),
  )
}
