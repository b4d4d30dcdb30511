import { stat } from 'node:fs/promises'
import path from 'node:path'
import { McpmoorError, messageOf } from '@mcpmoor/diagnostics'
import * as z from 'zod/mini'
import { invalidArguments } from './access.ts'
import { lineMatcher } from './line-matcher.ts'
import { entriesOf, type Found, walk } from './walk.ts'
import { isBinary, readWhole } from './whole-file.ts'
import { type CallContext, defineTool, flag, READS, text } from './workspace-tool.ts'

const MAX_PATHS = 1000
const MAX_MATCHES = 200
const MAX_PATTERN_LENGTH = 2000
const MAX_SEARCH_MS = 10_000

const FOLDER = z.optional(text('A folder: absolute, or relative to the workspace, the default.'))

export const list = defineTool(
  {
    name: 'list',
    description: 'Lists a folder of the workspace. A folder ends in "/", and a symbolic link in "@".',
    annotations: READS,
    parameters: { path: FOLDER },
  },
  async ({ path: given = '.' }, { access }) => {
    const folder = await access.toRead(given)
    const entries = (await entriesOf(folder)).filter(
      (entry) =>
        access.treatment(path.join(given, entry.name), path.join(folder, entry.name), entry.isDirectory()) !== 'hidden',
    )
    const names = entries
      .slice(0, MAX_PATHS)
      .map((e) => e.name + (e.isDirectory() ? '/' : e.isSymbolicLink() ? '@' : ''))
    if (entries.length > MAX_PATHS) names.push(`[${entries.length - MAX_PATHS} more. Use glob to narrow them down.]`)
    return names.join('\n') || 'The folder is empty.'
  },
)

/** Collects up to `most` lines, for a limited time, and says so when it stops short. */
async function collect(most: number, context: CallContext, lines: (signal: AbortSignal) => AsyncIterable<string>) {
  const found: string[] = []
  const stop = new AbortController()
  const abort = () => stop.abort()
  const cancelTimer = context.clock.after(MAX_SEARCH_MS, abort)
  context.signal.addEventListener('abort', abort)
  try {
    context.signal.throwIfAborted()
    for await (const line of lines(stop.signal)) {
      if (found.length === most) return [...found, `[Stopped after ${most} results. Narrow the search.]`].join('\n')
      found.push(line)
    }
    return found.join('\n') || 'No matches.'
  } catch (error) {
    if (context.signal.aborted || !stop.signal.aborted) throw error
    const notice = `[Stopped after ${MAX_SEARCH_MS / 1000} s, unfinished. Use a simpler pattern or a smaller folder.]`
    return { content: [{ type: 'text' as const, text: [...found, notice].join('\n') }], isError: true }
  } finally {
    cancelTimer()
    context.signal.removeEventListener('abort', abort)
  }
}

export const glob = defineTool(
  {
    name: 'glob',
    description: 'Finds files of the workspace by name. Skips .git and node_modules unless the pattern names them.',
    annotations: READS,
    parameters: {
      pattern: text('A glob, such as src/**/*.{ts,tsx}'),
      path: FOLDER,
    },
  },
  async ({ pattern, path: given = '.' }, context) => {
    const top = await context.access.toRead(given)
    return collect(MAX_PATHS, context, async function* (signal) {
      for await (const { name } of walk({ name: given, real: top }, pattern, context.access, signal)) yield name
    })
  },
)

export const grep = defineTool(
  {
    name: 'grep',
    description:
      'Finds lines in the text files of the workspace, as file:line:text. Skips .git and node_modules unless ' +
      'the path or glob names them.',
    annotations: READS,
    parameters: {
      pattern: text('A JavaScript regular expression.'),
      path: z.optional(text('A file or folder: absolute, or relative to the workspace, the default.')),
      glob: z.optional(text('Only files that match, such as *.ts or src/**/*.py')),
      ignore_case: flag('Match in either case.'),
    },
  },
  async ({ pattern, path: given = '.', glob: only = '**', ignore_case }, context) => {
    const expression = compile(pattern, ignore_case ? 'i' : '')
    const top: Found = { name: path.normalize(given), real: await context.access.toRead(given) }
    const single = !(await stat(top.real)).isDirectory()
    return collect(MAX_MATCHES, context, async function* (signal) {
      const files = single ? [top] : walk(top, only.includes('/') ? only : `**/${only}`, context.access, signal)
      const matcher = lineMatcher(expression)
      try {
        for await (const { name, real, unasked } of files) {
          if (unasked) {
            yield `[${name} is not searched, as reading it needs a person's yes.]`
            continue
          }
          const bytes = await readWhole(real).catch((error: unknown) =>
            single ? invalidArguments(messageOf(error)) : error,
          )
          if (bytes instanceof McpmoorError && bytes.code === 'limit-exceeded')
            yield `[${name} is too large to search.]`
          if (!Buffer.isBuffer(bytes) || isBinary(bytes)) continue
          for (const [line, text] of await matcher.match(bytes, MAX_MATCHES + 1, signal))
            yield `${name}:${line}:${text}`
        }
      } finally {
        await matcher.close()
      }
    })
  },
)

function compile(pattern: string, flags: string): RegExp {
  if (pattern.length > MAX_PATTERN_LENGTH) invalidArguments(`A pattern may have ${MAX_PATTERN_LENGTH} characters`)
  try {
    // Without the `u` flag, `\p{L}` would silently mean the text `p{L}`; with it, the common `\-` is an error.
    return new RegExp(pattern, /\\[pPu]\{/.test(pattern) ? `${flags}u` : flags)
  } catch (error) {
    return invalidArguments(messageOf(error), 'Put a backslash before a sign that is meant as text.')
  }
}
