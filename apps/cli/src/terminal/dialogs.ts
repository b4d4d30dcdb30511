import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import type { ElicitParams, ElicitResult } from '@mcpmoor/protocol'
import { pretty, RawJson } from '@mcpmoor/raw-json'
import type { Invocation } from '../framework/context.ts'
import { styled } from '../framework/text.ts'
import { openBrowser } from './open-browser.ts'
import { questions } from './questions.ts'
import { fillForm } from './schema-form.ts'

/** Shows a call in full, and asks whether it may run. */
export function confirmCall(
  cli: Invocation,
  call: { server: string; tool: string; arguments: RawJson; reason: string },
  signal: AbortSignal,
): Promise<boolean> {
  cli.out.note(oneLine(call.reason), [
    styled('bold', oneLine(`${call.server} ${call.tool}`)),
    ' ',
    pretty(call.arguments.text),
  ])
  return questions(cli, signal).confirm('Run this call?')
}

/** Puts a server's question to the person at the terminal. */
export async function answerServer(
  cli: Invocation,
  server: string,
  params: ElicitParams,
  signal: AbortSignal,
): Promise<RawJson<ElicitResult>> {
  cli.out.note([styled('bold', `${oneLine(server)} asks: `), String(params.message)])
  try {
    if (params.mode === 'url') return RawJson.from(await visit(cli, new URL(params.url), signal))
    return RawJson.from(await fill(cli, params.requestedSchema, signal))
  } catch (error) {
    if (error instanceof McpmoorError && error.code === 'cancelled') return RawJson.from({ action: 'cancel' })
    throw error
  }
}

async function fill(cli: Invocation, schema: unknown, signal: AbortSignal): Promise<ElicitResult> {
  const ask = questions(cli, signal)
  for (;;) {
    const content = await fillForm(schema, ask)
    const hasAnswers = Object.keys(content).length > 0
    const action = await ask.select('Reply to the server?', [
      { value: 'accept', label: hasAnswers ? 'Send these answers' : 'Accept' },
      { value: 'decline', label: 'Decline' },
      ...(hasAnswers ? [{ value: 'again', label: 'Start again' }] : []),
    ])
    if (action !== 'again') return action === 'accept' ? { action, content } : { action: 'decline' }
  }
}

/** The host has already refused a URL that is too long, or no web page. */
async function visit(cli: Invocation, url: URL, signal: AbortSignal): Promise<ElicitResult> {
  cli.out.note(url.href)
  if (/(^|\.)xn--/.test(url.hostname))
    cli.out.warn('this host name has international letters, which can imitate another name')
  if (!(await questions(cli, signal).confirm(`Open this page of ${url.host} in your browser?`)))
    return { action: 'decline' }
  if (!(await openBrowser(url, cli))) cli.out.note('No browser could be started; open the link above yourself.')
  return { action: 'accept' }
}
