// @ts-check
/** @import { ScriptError } from '../messages.ts' */
import { transform } from 'sucrase'

export const FILE_NAME = 'script'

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
    const source = `(async function () {${body.replace(/^#!/, '//')}\n})`
    return transform(source, { transforms: ['typescript'], disableESTransforms: true, keepUnusedImports: true }).code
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
