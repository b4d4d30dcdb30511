import path from 'node:path'
import type { Entry } from '@mcpmoor/config'
import { isSecretName, secretsIn } from '@mcpmoor/config/internal'
import { McpmoorError, oneLine } from '@mcpmoor/diagnostics'
import { OWN_SECRETS } from '@mcpmoor/env'
import { type Answers, checkAnswers, type Input } from './inputs.ts'
import { given, literal, type Word } from './word.ts'

const REFERENCE = /^(\w+ )?\$\{[A-Za-z_]\w*(:-[^}]*)?\}$/

/** An entry, and what has to be done and said before it is saved. */
export interface Draft {
  entry: Entry
  /** The values of the entry's references, for the secret store. */
  secrets: Map<string, string>
  /** What the publisher asks for beyond running its own code in confinement. The user has to agree to each. */
  risks: string[]
  /** The absolute paths that the user gave. */
  paths: { path: string; declared: boolean }[]
}

export interface DraftOptions {
  /** The server's name, which the names of its secrets start with. */
  name: string
  /** What relative paths and `~` in the answers mean. */
  cwd: string
  home: string
  /** A secret gets no name that is set here, since the environment wins over the store. */
  env?: Readonly<Record<string, string | undefined>>
}

/** How to make an entry, once the inputs are answered. */
export interface Recipe {
  inputs: Input[]
  draft(answers: Answers, options: DraftOptions): Draft
}

/** What the maker of an entry works with. */
export interface Form {
  /** The words for an input: the user's, else its default. `encode` is applied to all but a reference. */
  values(input: Input, encode?: (value: string) => string): Word[]
  risk(text: string): void
}

/** The variable that stands for one of a server's secrets. */
export const variableFor = (name: string, key: string): string => `MCP_${name}_${key}`.toUpperCase().replace(/\W/g, '_')

/** Runs `make` once without answers. That finds its inputs, and its faults before anybody is asked anything. */
function inputsOf(make: (form: Form) => Entry): Input[] {
  const inputs = new Map<string, Input>()
  make({
    risk() {},
    values(input) {
      const { required, secret, repeats } = inputs.get(input.key) ?? input
      const merged = { required: required || input.required, secret: secret || input.secret }
      inputs.set(input.key, { ...input, ...inputs.get(input.key), ...merged, repeats: repeats || input.repeats })
      return input.default.length > 0 ? input.default.map(literal) : [given('${INPUT}')]
    },
  })
  // Publishers forget to mark a secret, and its default is only ever an example.
  return [...inputs.values()].map((input) => {
    const isPlain = input.type !== 'string' || input.choices?.length || input.default.length > 0
    return input.secret || (!isPlain && isSecretName(input.key)) ? { ...input, secret: true, default: [] } : input
  })
}

export function recipeOf(make: (form: Form) => Entry): Recipe {
  const inputs = inputsOf(make)

  function draft(answers: Answers, { name, cwd, home, env = {} }: DraftOptions): Draft {
    checkAnswers(inputs, answers)
    const isOpen = ({ key, ...input }: Input) => input.required && !answers.has(key) && input.default.length === 0
    const missing = inputs.filter(isOpen).map(({ key }) => oneLine(key))
    if (missing.length > 0) throw new McpmoorError('usage', `"${name}" needs a value for ${missing.join(', ')}`)
    const [secrets, risks] = [new Map<string, string>(), new Set<string>()]
    const paths: Draft['paths'] = []

    function stored(key: string, value: string): string {
      const wish = variableFor(name, key)
      const isTaken = (one: string) => (secrets.get(one) ?? value) !== value || one in env || OWN_SECRETS.includes(one)
      let variable = wish
      for (let count = 2; isTaken(variable); count++) variable = `${wish}_${count}`
      secrets.set(variable, value)
      return `\${${variable}}`
    }

    function written({ key, type, secret }: Input, value: string, encode: (value: string) => string): string {
      if (value === '' || (secret ? REFERENCE.test(value) : value.includes('${'))) return value
      const declared = type === 'path'
      const inHome = value.replace(/^~(?=$|[\\/])/, () => home)
      if (!declared && (secret || secretsIn(value).length > 0)) return stored(key, encode(value))
      const meant = declared ? path.resolve(cwd, inHome) : inHome
      if (path.isAbsolute(meant)) paths.push({ path: meant, declared: declared && !secret })
      return secret ? stored(key, encode(meant)) : encode(meant)
    }

    const entry = make({
      risk: (text) => void risks.add(text),
      values(asked, encode = (value) => value) {
        const input = inputs.find(({ key }) => key === asked.key) ?? asked
        const values = answers.get(input.key)?.map((value) => given(written(input, value, encode)))
        return values ?? input.default.map((value) => literal(encode(value)))
      },
    })
    return { entry, secrets, risks: [...risks], paths }
  }

  return { inputs, draft }
}
