import { stem } from './stem.ts'

/** The verbs that APIs use for one action, and programmers' short forms. No subject's vocabulary belongs here. */
const GROUPS = [
  'create add new make generate insert',
  'get fetch retrieve read load open view show',
  'write save store put export',
  'update edit modify change set patch',
  'delete remove erase drop clear',
  'search find query lookup',
  'list enumerate',
  'run execute start launch',
  'stop kill terminate cancel close',
  'copy duplicate clone',
  'move rename',
  'send post publish',
  'directory folder dir',
  'repository repo',
  'information info details',
  'image picture photo',
  'document doc',
  'configuration config settings',
  'database db',
]

let byTerm: Map<string, string[]> | undefined

/** The other terms of `term`'s group. */
export function synonymsOf(term: string): readonly string[] {
  byTerm ??= new Map(
    GROUPS.flatMap((group) => {
      const terms = group.split(' ').map(stem)
      return terms.map((each) => [each, terms.filter((other) => other !== each)] as const)
    }),
  )
  return byTerm.get(term) ?? []
}
