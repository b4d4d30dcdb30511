// @ts-check

/**
 * Text that goes in at `start`, in place of what is there up to `end`.
 * @typedef {{ start: number, end?: number, text: string }} Edit
 */

/** Edits at one place go in in their order. @type {(code: string, edits: Edit[]) => string} */
export function edited(code, edits) {
  let [result, done] = ['', 0]
  for (const { start, end = start, text } of edits.sort((a, b) => a.start - b.start)) {
    result += code.slice(done, start) + text
    done = Math.max(done, end)
  }
  return result + code.slice(done)
}
