// @ts-check
/** @import { AnyNode, Program } from 'acorn' */
/** @import { Edit } from './edits.js' */
import { full } from 'acorn-walk'

/**
 * Makes a script note the line of each statement that it begins, and of each value that it throws. QuickJS has a line
 * only for an `Error`, and none when it runs out of time or memory. `installGlobals` defines the two names.
 * @param {Program} program
 * @returns {Edit[]}
 */
export function lineMarks(program) {
  /** @type {Edit[]} */
  const marks = []
  /** @type {Edit[]} */
  const closings = []
  /** @param {AnyNode} node */
  const markOf = (node) => `__scriptLine[0]=${node.loc?.start.line};`
  /** @param {AnyNode[]} statements */
  function markEach(statements) {
    // "use strict" counts only before any other statement.
    for (const it of statements) if (!('directive' in it)) marks.push({ start: it.start, text: markOf(it) })
  }
  /** @param {AnyNode} body */
  function markLoop(body) {
    if (body.type === 'BlockStatement') {
      if (body.body.length === 0) marks.push({ start: body.start + 1, text: markOf(body) })
    } else {
      marks.push({ start: body.start, text: `{${markOf(body)}` })
      closings.push({ start: body.end, text: '}' })
    }
  }
  full(program, (node) => {
    if (node.type === 'BlockStatement') markEach(node.body)
    else if (node.type === 'SwitchStatement') markEach(node.cases.flatMap(({ consequent }) => consequent))
    else if (node.type === 'ThrowStatement')
      marks.push({ start: node.start + 'throw'.length, text: ` __scriptThrew[${node.loc?.start.line}]=` })
    else if (/^(For|While|DoWhile)/.test(node.type) && 'body' in node) markLoop(/** @type {AnyNode} */ (node.body))
  })
  return [...closings, ...marks]
}
