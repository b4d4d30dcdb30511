// @ts-check
// Models often wrap a script in a function. As a plain body it would do nothing, or lose its value and its failure.
/** @import { AnyNode, Program } from 'acorn' */
/** @import { Edit } from './edits.js' */

/** A function that needs nothing from its caller. @param {AnyNode | null | undefined} node */
const isEntry = (node) =>
  Boolean(node && 'params' in node && node.params.every((it) => it.type === 'Identifier' && it.name === 'tools'))

/** The name of the function that a statement defines, if that could be the script. @param {AnyNode} node */
function entryName(node) {
  if (node.type === 'FunctionDeclaration') return isEntry(node) ? node.id?.name : undefined
  const [only] = node.type === 'VariableDeclaration' ? node.declarations : []
  return only?.id.type === 'Identifier' && isEntry(only.init) ? only.id.name : undefined
}

/** What `then`, `catch` and `finally` are chained to. @type {(node: AnyNode) => AnyNode} */
function chainStart(node) {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return node
  const { object, property } = node.callee
  return 'name' in property && ['then', 'catch', 'finally'].includes(property.name) ? chainStart(object) : node
}

/** @type {(node: AnyNode) => AnyNode} */
const unexported = (node) => ('declaration' in node && node.declaration) || node

/**
 * Makes a script that ends in its wrapping function, or in the call of that, return what the function returns.
 * @param {Program['body']} written
 * @param {string} code
 * @returns {Edit[]}
 */
export function unwrapping(written, code) {
  const exports = written.flatMap((node) => {
    const { start } = unexported(node)
    const text = code.slice(node.start, start).replace(/[^\n]/g, '')
    return start > node.start ? [{ start: node.start, end: start, text }] : []
  })
  const statements = written.filter(({ type }) => type !== 'EmptyStatement')
  const last = statements.at(-1)
  const returns = statements.some(({ type }) => type === 'ReturnStatement')
  return last && !returns ? [...exports, ...ending(last, statements.map(unexported), code)] : exports
}

/** @type {(last: AnyNode, statements: AnyNode[], code: string) => Edit[]} */
function ending(last, statements, code) {
  const node = unexported(last)
  const isDefault = last.type === 'ExportDefaultDeclaration'
  const name = entryName(node)
  if (name) {
    const isUnused = code.match(/[\w$]+/g)?.filter((word) => word === name).length === 1
    const isScript = isDefault || statements.length === 1 || (name === 'main' && isUnused)
    return isScript ? [{ start: last.end, text: `;return ${name}(tools)` }] : []
  }
  const value = node.type === 'ExpressionStatement' ? node.expression : node
  if (value === node && !isDefault) return []
  const end = code[last.end - 1] === ';' ? last.end - 1 : last.end
  const names = statements.map(entryName)
  if (isEntry(value) || (isDefault && value.type === 'Identifier' && names.includes(value.name)))
    return [
      { start: node.start, text: 'return (' },
      { start: end, text: ')(tools)' },
    ]
  const promise = value.type === 'AwaitExpression' ? value.argument : value
  const call = chainStart(promise)
  const callee = call.type === 'CallExpression' ? call.callee : undefined
  if (callee && ('params' in callee || (callee.type === 'Identifier' && names.includes(callee.name))))
    return [{ start: node.start, text: 'return ' }]
  return call === promise ? [] : [{ start: node.start, text: 'await ' }]
}
