import { didYouMean, oneLine, shellWord } from '@mcpmoor/diagnostics'
import { type Answers, type Input, inputNamed, problemWith } from '@mcpmoor/registry'
import { canAsk, type Invocation } from '../framework/context.ts'
import { usage } from '../framework/failure.ts'
import { clipped } from '../framework/text.ts'
import { headersOf, variablesOf } from '../servers/entry-from-options.ts'

const MAX_DESCRIPTION_LENGTH = 200

export interface Given {
  answers: Answers
  /** The variables and headers that are no input of the server. */
  env: Record<string, string>
  headers: Record<string, string>
}

const labelOf = ({ key, description }: Input) =>
  oneLine(description ? `${key} (${clipped(description, MAX_DESCRIPTION_LENGTH)})` : key)

async function ask(cli: Invocation, input: Input): Promise<string[]> {
  const prompts = (await import('../terminal/questions.ts')).questions(cli)
  const { secret, type, repeats, default: usual } = input
  const choices = input.choices?.length ? input.choices : type === 'boolean' ? ['true', 'false'] : undefined
  if (choices && !secret) {
    const options = choices.map((value) => ({ value, label: value }))
    return [await prompts.select(labelOf(input), options, usual[0])]
  }
  const values: string[] = []
  do {
    const label = values.length > 0 ? `Another ${input.key}, or nothing to go on` : labelOf(input)
    const problem = (text: string) => (text.trim() || values[0] ? problemWith(input, text.trim()) : 'is required')
    const initialValue = usual[values.length]
    const value = (await (secret ? prompts.password(label) : prompts.text(label, { initialValue, problem }))).trim()
    if (value) values.push(value)
    else if (values.length > 0) break
  } while (values.length === 0 || repeats)
  return values
}

/** The inputs that `--input`, `-e` and `-H` give, and on a terminal the required ones that they leave open. */
export async function gatherAnswers(cli: Invocation, inputs: Input[]): Promise<Given> {
  const answers = new Map<string, string[]>()
  const wanted = new Set<Input>()
  function answer(input: Input, value: string) {
    if (value === '' && input.secret) throw usage(`the input ${oneLine(input.key)} is empty`)
    answers.set(input.key, [...(answers.get(input.key) ?? []), value])
  }

  for (const word of cli.values('input')) {
    const [, key = '', value] = /^([^=]*)(?:=(.*))?$/s.exec(word) ?? []
    const input = inputNamed(inputs, key)
    if (!input) {
      const keys = inputs.map((one) => oneLine(one.key))
      const hint = keys.length > 0 ? (didYouMean(key, keys) ?? `it takes: ${keys.join(', ')}`) : 'it takes none'
      // A word without a key may be a secret.
      throw usage(value === undefined ? '--input takes KEY=VALUE' : `this server has no input ${oneLine(key)}`, hint)
    }
    const given = value ?? cli.env[key]
    if (given === undefined) wanted.add(input)
    else answer(input, given)
  }
  const others = (pairs: Record<string, string>) =>
    Object.fromEntries(
      Object.entries(pairs).filter(([key, value]) => {
        const input = inputNamed(inputs, key)
        if (input) answer(input, value)
        return !input
      }),
    )
  const [env, headers] = [others(variablesOf(cli)), others(headersOf(cli))]

  const open = inputs.filter((input) => (input.required || wanted.has(input)) && !answers.has(input.key))
  const missing = open.filter((input) => input.default.length === 0 || wanted.has(input))
  if (canAsk(cli)) {
    for (const input of open) {
      // An answer counts as the user's own text, so a choice or default that would be read as a reference is none.
      const isHarmless = ![...input.default, ...(input.choices ?? [])].some((text) => text.includes('${'))
      answers.set(input.key, await ask(cli, isHarmless ? input : { ...input, default: [], choices: undefined }))
    }
  } else if (missing.length > 0) {
    const flags = missing.map(({ key }) => `--input ${shellWord(`${oneLine(key)}=VALUE`)}`)
    throw usage(`this server needs ${missing.map(labelOf).join(', ')}`, `pass ${flags.join(' ')}`)
  }
  return { answers, env, headers }
}
