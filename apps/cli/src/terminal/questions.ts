import * as clack from '@clack/prompts'
import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import type { Invocation } from '../framework/context.ts'

export interface Choice<T> {
  value: T
  label: string
}

/** Each question is drawn on stderr, and throws `cancelled` on Escape, Ctrl-C or Ctrl-D. Check `canAsk()` first. */
export interface Questions {
  confirm(message: string): Promise<boolean>
  /** `problem` returns why an answer will not do. */
  text(
    message: string,
    options?: { initialValue?: string; problem?: (text: string) => string | undefined },
  ): Promise<string>
  password(message: string): Promise<string>
  select<T>(message: string, choices: Choice<T>[], initial?: T): Promise<T>
  selectMany<T>(message: string, choices: Choice<T>[], initial?: T[]): Promise<T[]>
}

/** Import this file late: the prompt library is slow to load. */
export function questions(cli: Invocation, signal: AbortSignal = cli.signal): Questions {
  const inputEnded = new AbortController()
  const streams = { input: cli.stdin, output: cli.stderr, signal: AbortSignal.any([signal, inputEnded.signal]) }
  const common = (message: string) => ({ message: oneLine(message), ...streams })
  const optionsOf = (choices: Choice<unknown>[]) =>
    choices.map(({ label }, value) => ({ value, label: oneLine(label) }))

  async function answer<T>(ask: () => Promise<T | symbol>): Promise<T> {
    // Left alone, the library stops reading on Ctrl-D and waits for ever, deaf to Ctrl-C too.
    const end = () => inputEnded.abort()
    const onKey = (character: unknown) => character === '\x04' && end()
    cli.stdin.on('end', end).on('keypress', onKey)
    const given = await cli.out.progress.pausedFor(ask)
    cli.stdin.off('end', end).off('keypress', onKey)
    if (typeof given === 'symbol') throw new McpmoorError('cancelled', 'cancelled')
    return given
  }

  return {
    confirm: (message) => answer<boolean>(() => clack.confirm({ ...common(message), initialValue: false })),
    text: (message, { initialValue = '', problem } = {}) =>
      answer<string>(() =>
        clack.text({
          ...common(message),
          initialValue: oneLine(initialValue),
          validate: (text) => oneLine(problem?.(text ?? '') ?? '') || undefined,
        }),
      ),
    password: (message) => answer<string>(() => clack.password(common(message))),
    async select(message, choices, initial) {
      const initialValue = choices.findIndex(({ value }) => value === initial)
      const index = await answer<number>(() =>
        clack.select({ ...common(message), options: optionsOf(choices), initialValue }),
      )
      return (choices[index] as (typeof choices)[number]).value
    },
    async selectMany(message, choices, initial = []) {
      const initialValues = choices.flatMap(({ value }, index) => (initial.includes(value) ? [index] : []))
      const options = { ...common(message), options: optionsOf(choices), initialValues, required: false }
      const picked = await answer<number[]>(() => clack.multiselect(options))
      return choices.filter((_, index) => picked.includes(index)).map(({ value }) => value)
    },
  }
}
