import { renameSync } from 'node:fs'
import { EDITED } from './fleet.js'

const FILE = '~/.claude.json'

/** What people and programs do to a config file. None of it concerns a healthy server. */
export const EDITS = {
  change: (box, entries, turn) =>
    box.configure({ ...entries, [EDITED]: { ...entries[EDITED], env: { TURN: `${turn}` } } }),
  remove: (box, entries) => box.configure({ ...entries, [EDITED]: undefined }),
  disable: (box, entries) => box.configure({ ...entries, [EDITED]: { ...entries[EDITED], disabled: true } }),
  'add a bad entry': (box, entries, turn) =>
    box.configure({ ...entries, typeless: { url: 'x' }, [`missing${turn}`]: { command: box.at('no-such-program') } }),
  'save half': (box, entries) => box.write(FILE, JSON.stringify({ mcpServers: entries }).slice(0, 300)),
  'save nothing': (box) => box.write(FILE, ''),
  mistype: (box, entries) => box.write(FILE, JSON.stringify({ mcpServers: entries }).replace(':', ';')),
  mend: (box, entries) => box.configure(entries),
  'mend by rename': (box, entries, turn) =>
    renameSync(box.write('~/next', { turn, mcpServers: entries }), box.at(FILE)),
}
