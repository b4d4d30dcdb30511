/** Expansion has no escape. It runs once, so a default that gives `$` leaves what follows as text, in Claude Code too. */
export const DOLLAR = '${MCPMOOR_DOLLAR:-$}'
