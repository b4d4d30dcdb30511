/** English function words: articles, pronouns, prepositions, conjunctions and auxiliaries, and their contractions' tails. */
export const STOP_WORDS = new Set(
  `a an the this that these those some any each every such other another both either
  i me my mine we us our ours you your yours he him his she her it its they them their theirs
  who whom whose which what when where why how there here
  about after against among as at before between by during for from in into of on onto over per through to under
  upon via with within without
  and or but nor if then than so because while whether also just very too not no only
  am is are was were be been being do does did have has had having
  can could may might must shall should will would please
  s t d m ll re ve`.split(/\s+/),
)
