// @ts-check
/** @import { ExpressionStatement, Program } from 'acorn' */
/** @import { ScriptError } from '../messages.ts' */
import { parse } from 'acorn'
import { transform } from 'sucrase'
import { edited } from './edits.js'
import { lineMarks } from './line-marks.js'
import { unwrapping } from './wrappers.js'

export const FILE_NAME = 'script'

const FENCED = /^(\s*)(`{3,})[\w ]*(\r?\n[^]*\n)[ \t]*\2\s*$/

/**
 * The source of an async function with this body, without types. Every line keeps its number.
 * @param {string} body
 * @returns {string | ScriptError}
 */
export function functionSource(body) {
  // The interpreter takes its source as a C string.
  if (body.includes('\0') || !body.isWellFormed())
    return { message: 'SyntaxError: write a NUL or half of a surrogate pair as a \\u escape' }
  try {
    const typed = `(async function () {${body.replace(FENCED, '$1$3').replace(/^#!/, '//')}\n})`
    const { code } = transform(typed, {
      transforms: ['typescript'],
      disableESTransforms: true,
      keepUnusedImports: true,
    })
    const program = parse(code, { ecmaVersion: 'latest', locations: true, allowImportExportEverywhere: true })
    const { expression } = /** @type {ExpressionStatement} */ (program.body[0])
    if (program.body.length > 1 || expression.type !== 'FunctionExpression')
      return { message: 'SyntaxError: a "}" closes nothing' }
    const statements = /** @type {Program['body']} */ (expression.body.body)
    const imported = statements.find(({ type }) => type === 'ImportDeclaration')
    if (imported)
      return { message: 'a script cannot import; call tools.SERVER.TOOL(args)', line: imported.loc?.start.line }
    return edited(code, [...lineMarks(program), ...unwrapping(statements, code)])
  } catch (error) {
    const { message, loc } = /** @type {Error & { loc?: { line: number } }} */ (error)
    return { message: `SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, '')}`, line: loc?.line }
  }
}

/**
 * The innermost line of the script in a stack trace.
 * @param {unknown} stack
 */
export function lineIn(stack) {
  return Number(new RegExp(`[ (]${FILE_NAME}:(\\d+)`).exec(String(stack))?.[1]) || undefined
}
