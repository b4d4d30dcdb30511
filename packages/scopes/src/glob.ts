/**
 * A test for a pattern in which `*` stands for any text and, with `anyCharacter`, `?` for one character. Each piece
 * between stars takes its first match, so nothing is tried twice.
 */
export function glob(pattern: string, { anyCharacter = false } = {}): (text: string) => boolean {
  const [first = '', ...middle] = pattern.split('*')
  const last = middle.pop()
  const isLoose = (piece: string) => anyCharacter && piece.includes('?')
  const standsAt = (text: string, piece: string, at: number) =>
    isLoose(piece)
      ? piece.split('').every((character, index) => character === '?' || character === text[at + index])
      : text.startsWith(piece, at)
  const find = (text: string, piece: string, from: number) => {
    if (!isLoose(piece)) return text.indexOf(piece, from)
    for (let at = from; at + piece.length <= text.length; at++) if (standsAt(text, piece, at)) return at
    return -1
  }
  if (last === undefined) return (text) => text.length === first.length && standsAt(text, first, 0)
  return (text) => {
    const end = text.length - last.length
    if (end < first.length || !standsAt(text, first, 0) || !standsAt(text, last, end)) return false
    let at = first.length
    for (const piece of middle) {
      const found = find(text, piece, at)
      at = found + piece.length
      if (found < 0 || at > end) return false
    }
    return true
  }
}
