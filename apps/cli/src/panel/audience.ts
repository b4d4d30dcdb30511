import type { Audience } from '@mcpmoor/host'
import type { ElicitResult } from '@mcpmoor/protocol'
import { pretty, RawJson } from '@mcpmoor/raw-json'
import { styled } from '../framework/text.ts'
import { openBrowser } from '../terminal/open-browser.ts'
import { form } from './form.ts'
import { choose, type Paragraph } from './page.ts'
import type { Panel } from './screen.ts'

/** The person at the panel, for a host's questions. Each is a screen of its own, on top of the others. */
export function panelAudience(panel: Panel): Audience {
  return {
    async confirm({ server, tool, arguments: args, reason }, signal) {
      const content = [
        styled('bold', 'Run this call?'),
        styled('yellow', `It waits because ${reason}.`),
        '',
        pretty(args.text),
      ]
      return (await choose(panel, { path: [server, tool], content, yes: 'run it', no: 'do not' }, signal)) === 'yes'
    },
    elicit: ({ server, params: { value } }, signal) =>
      value.mode === 'url'
        ? visit(panel, server, String(value.message), new URL(value.url), signal)
        : fill(panel, server, String(value.message), value.requestedSchema, signal),
  }
}

function fill(panel: Panel, server: string, intro: string, schema: unknown, signal: AbortSignal) {
  return new Promise<RawJson<ElicitResult>>((resolve) => {
    const reply = (result: object) => {
      resolve(RawJson.from(result))
      panel.close(screen)
    }
    const screen = form(panel, {
      path: [`${server} asks`],
      intro,
      schema,
      action: 'Send',
      isQuestion: true,
      submit: (content) => reply({ action: 'accept', content }),
      bindings: [{ key: 'ctrl-d', label: 'decline', act: () => reply({ action: 'decline' }) }],
      onClose: () => reply({ action: 'cancel' }),
    })
    panel.open(screen)
    signal.addEventListener('abort', () => panel.close(screen))
  })
}

async function visit(
  panel: Panel,
  server: string,
  message: string,
  url: URL,
  signal: AbortSignal,
): Promise<ElicitResult> {
  const warning = 'This host name has international letters, which can imitate another name.'
  const content = [
    message,
    '',
    url,
    '',
    ...(/(^|\.)xn--/.test(url.hostname) ? [styled('yellow', warning)] : []),
    ['Open this page of ', styled('bold', url.host), ' in your browser?'],
  ]
  const ask = (content: Paragraph[], yes: string) =>
    choose(panel, { path: [`${server} asks`], content, yes, no: 'decline' }, signal)
  let answer = await ask(content, 'open it')
  if (answer === 'yes' && !(await openBrowser(url, panel.cli)))
    answer = await ask(['No browser could be started. Open this link yourself:', '', url], 'I have')
  return { action: answer === 'yes' ? 'accept' : answer ? 'decline' : 'cancel' }
}
