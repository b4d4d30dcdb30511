// @ts-check

const QUOTE_ESCAPE_OR_NUMBER = /"|\\.|-?\d[\d.eE+-]*/g

/**
 * Valid JSON with each integer that a double may not hold turned into a string that starts with `mark`.
 * @param {string} json
 * @param {string} mark
 */
export function markBigIntegers(json, mark) {
  let inString = false
  return json.replace(QUOTE_ESCAPE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString
    return inString || !/^-?\d+$/.test(token) || Number.isSafeInteger(Number(token)) ? token : `"${mark}${token}"`
  })
}
