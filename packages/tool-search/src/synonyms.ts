import { stem } from './stem.ts'

/** The verbs that APIs use for one action, and programmers' short forms. No subject's vocabulary belongs here. */
const GROUPS = [
  'get fetch retrieve read obtain',
  'list enumerate browse',
  'search find query lookup',
  'create add new make insert',
  'update edit modify change patch alter',
  'delete remove erase destroy drop',
  'start begin launch',
  'run execute invoke trigger',
  'stop halt terminate kill abort',
  'send submit post',
  'show display view',
  'copy duplicate clone',
  'check verify validate',
  'enable activate',
  'disable deactivate',
  'convert transform',
  'save store persist write',
  'merge combine join',
  'login signin authenticate auth',
  'config configuration settings preferences options',
  'info information details',
  'directory folder dir',
  'repository repo',
  'database db',
  'message msg',
  'image picture photo img',
  'document doc',
  'application app',
  'statistics stats metrics',
  'id identifier',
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
