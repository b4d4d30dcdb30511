/**
 * Node reads up to 2 MB from one source before it looks at the next. A source that gives more messages than this in
 * one read is left until the others have had their turn, so that a flood delays only the server that sends it.
 */
export const MESSAGES_PER_TURN = 100
