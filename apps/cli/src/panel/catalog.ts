import { oneLine } from '@mcpmoor/diagnostics'
import { type Host, type Listed, maskedList } from '@mcpmoor/host'
import type { Resource, ResourceTemplate } from '@mcpmoor/protocol'
import { signature } from '../display/signature.ts'
import { clipped, styled, type Text } from '../framework/text.ts'
import { innerWidth, rule } from './draw.ts'
import { failureLine } from './failure-line.ts'
import { excerpt, fit, spread, widthOf } from './layout.ts'
import { picker } from './picker.ts'
import { descriptionOf, getPrompt, readResource, toolForm } from './run-item.ts'
import type { Panel, Screen } from './screen.ts'

const MAX_SUMMARY_LENGTH = 2000

interface Item {
  name: string
  summary: string
  heading(): Text
  open(): unknown
}

function itemsOf<T extends { description?: unknown }>(
  host: Host,
  listed: Listed<T>[],
  describe: (value: T) => Omit<Item, 'summary'>,
): Item[] {
  return maskedList(host, listed, 'form').map(({ definition: { value } }) => ({
    ...describe(value),
    summary: oneLine(clipped(descriptionOf(value), MAX_SUMMARY_LENGTH)),
  }))
}

function listsOf(panel: Panel, server: string, signal: AbortSignal) {
  const { host } = panel
  const tools = async () =>
    itemsOf(host, await host.tools(server, { signal }), (tool) => ({
      name: tool.name,
      heading: () => signature(tool),
      open: () => panel.open(toolForm(panel, server, tool)),
    }))
  const resources = async () =>
    itemsOf<Resource | ResourceTemplate>(
      host,
      [...(await host.resources(server, { signal })), ...(await host.resourceTemplates(server, { signal }))],
      (resource) => ({
        name: String(resource.uri ?? resource.uriTemplate),
        heading: () =>
          styled('bold', [resource.name, resource.mimeType].filter((fact) => typeof fact === 'string').join(' · ')),
        open: () => readResource(panel, server, resource),
      }),
    )
  const prompts = async () =>
    itemsOf(host, await host.prompts(server, { signal }), (prompt) => ({
      name: prompt.name,
      heading: () => styled('bold', prompt.name),
      open: () => getPrompt(panel, server, prompt),
    }))
  return [
    { list: 'tools', title: 'Tools', load: tools },
    { list: 'resources', title: 'Resources', load: resources },
    { list: 'prompts', title: 'Prompts', load: prompts },
  ]
}

/** One server's tools, resources and prompts, each under a tab. The lists follow the server's changes. */
export function catalog(panel: Panel, server: string): Screen {
  const left = new AbortController()
  const tabs = listsOf(panel, server, left.signal).map(({ list, title, load }) => {
    const state = { items: [] as Item[], note: styled('dim', 'Loading…'), nameWidth: 0, isLoading: false }
    async function refresh() {
      if (state.isLoading) return
      state.isLoading = true
      try {
        state.items = await load()
        state.note = styled('dim', `This server has no ${list}.`)
        state.nameWidth = state.items.reduce((most, { name }) => Math.max(most, widthOf(name)), 0)
      } catch (error) {
        state.items = []
        state.note = failureLine(error)
      }
      state.isLoading = false
      panel.redraw()
    }
    void refresh()
    const choice = picker(
      () => state.items,
      ({ name }) => name,
      ({ name, summary }) => `${name} ${summary}`,
    )
    return { list, title, state, refresh, choice }
  })
  const stopListening = panel.host.on((event) => {
    if (event.type === 'list-changed' && event.server === server)
      void tabs.find(({ list }) => list === event.list)?.refresh()
  })
  let index = 0
  const tab = () => tabs[index] as (typeof tabs)[number]
  const move = (step: number) => () => (index = (index + step + tabs.length) % tabs.length)

  const screen: Screen = {
    path: [server],
    body(size) {
      const width = innerWidth(size)
      const { state, choice } = tab()
      const titles = tabs.map(({ title, state: { items } }, at) =>
        at === index ? styled('bold', `[${title} ${items.length}] `) : styled('dim', ` ${title} ${items.length}  `),
      )
      const head = { text: spread(titles, choice.position(), width) }
      if (state.items.length === 0) return [head, ...excerpt(['', state.note], width, size.height - 1)]
      const aboutRows = size.height < 14 ? 1 : 4
      const nameWidth = Math.min(state.nameWidth, Math.floor(width * 0.6))
      const rows = choice.rows(size.height - aboutRows - 2, ({ name, summary }) => [
        fit(name, nameWidth),
        '  ',
        styled('dim', summary),
      ])
      const item = choice.selected()
      const about = excerpt(item ? [item.heading(), item.summary] : [], width, aboutRows)
      return [head, ...rows, rule(size), ...about]
    },
    onKey: (key) => tab().choice.onKey(key),
    bindings: () =>
      tab().choice.bindings([
        { key: 'return', label: 'open', act: () => tab().choice.selected()?.open() },
        { key: 'tab', label: 'next list', act: move(1) },
        { key: 'right', act: move(1) },
        { key: 'left', act: move(-1) },
        { key: 'shift-tab', act: move(-1) },
        { key: 'q', act: () => panel.close(screen) },
        { key: 'escape', label: 'back', act: () => panel.close(screen) },
      ]),
    onRestart: (restarted) => restarted === server && tabs.forEach(({ refresh }) => void refresh()),
    onClose() {
      stopListening()
      left.abort()
    },
  }
  return screen
}
