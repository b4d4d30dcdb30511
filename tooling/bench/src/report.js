import { median } from './sampling.js'

const shown = (value) => (value >= 1000 ? Math.round(value).toLocaleString('en') : String(Number(value.toPrecision(3))))

/** One row a figure. A ratio is taken within each round, so that a machine that drifts affects both sides alike. */
export function summarize({ figures, baseline = 'floor' }, samples) {
  return Object.entries(figures).map(([key, figure]) => {
    const each = (summary) =>
      Object.fromEntries(Object.entries(samples).map(([name, rounds]) => [name, summary(rounds)]))
    const values = each((rounds) => median(rounds.map((round) => round[key])))
    const base = samples[baseline]
    const ratios = base ? each((rounds) => median(rounds.map((round, at) => round[key] / base[at][key]))) : {}
    delete ratios[baseline]

    const atLeastAsGood = (one, other) => (figure.unit === '/s' ? one >= other : one <= other)
    const missed =
      (figure.target !== undefined && !atLeastAsGood(ratios.mcpmoor, figure.target)) ||
      values.mcpmoor > figure.limit ||
      values.mcpmoor < figure.least
    const behind = Object.keys(values).filter(
      (name) => name !== 'floor' && !atLeastAsGood(values.mcpmoor, values[name]),
    )
    return { ...figure, values, ratios, missed, behind }
  })
}

/** A Markdown table, ready for the docs. */
export function table(rows, names) {
  const cell = ({ values, ratios, unit }, name) =>
    name in values ? `${shown(values[name])} ${unit}${name in ratios ? ` (${shown(ratios[name])}×)` : ''}` : ''
  const goal = ({ target, least, limit = least, unit }) =>
    (target ?? limit)
      ? `${unit === '/s' || least ? '≥' : '≤'} ${target ?? limit}${target || unit === '×' ? '×' : ` ${unit}`.trimEnd()}`
      : ''
  const verdict = ({ missed, behind }) => [...(missed ? ['missed'] : []), ...behind.map((name) => `behind ${name}`)]
  const lines = [
    ['Figure', ...names, 'Target'],
    ...rows.map((row) => [row.label, ...names.map((name) => cell(row, name)), [goal(row), ...verdict(row)].join(' ')]),
  ]
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)))
  return lines
    .toSpliced(
      1,
      0,
      widths.map((width) => '-'.repeat(width)),
    )
    .map((cells) => `| ${cells.map((text, column) => text.padEnd(widths[column])).join(' | ')} |`)
    .join('\n')
}
