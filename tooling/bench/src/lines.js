/** Calls `onLine` for each line of a stream. Leaner than readline, whose cost would flatter every ratio. */
export function eachLine(stream, onLine) {
  let unfinished = ''
  stream.setEncoding('utf8').on('data', (text) => {
    const lines = text.split('\n')
    lines[0] = unfinished + lines[0]
    unfinished = lines.pop()
    lines.forEach((line) => onLine(line))
  })
}
