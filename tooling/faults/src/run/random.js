import { createHash } from 'node:crypto'

/** A number in [0, 1) that depends only on the seed and the labels, and so not on the order in which calls end. */
export const draw = (seed, ...labels) =>
  createHash('sha256')
    .update([seed, ...labels].join())
    .digest()
    .readUInt32BE() /
  2 ** 32

export const pick = (items, seed, ...labels) => items[Math.floor(draw(seed, ...labels) * items.length)]

export const shuffled = (items, seed, ...labels) =>
  items
    .map((item, index) => [draw(seed, ...labels, index), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item)
