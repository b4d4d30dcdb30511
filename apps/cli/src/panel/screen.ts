import type { Host } from '@mcpmoor/host'
import type { Invocation } from '../framework/context.ts'
import type { Text } from '../framework/text.ts'

export interface Size {
  width: number
  height: number
}

export interface Row {
  text: Text
  selected?: boolean
  /** A part of a long link. It runs from edge to edge and on into the next row, so the link can be copied whole. */
  flows?: boolean
}

export interface Key {
  /** A character as typed, `paste`, or a name such as `up`, `return` or `ctrl-u`. */
  name: string
  /** What it adds to a line of input. */
  text?: string
}

export interface Binding {
  key: string
  /** Without one, the key works and is not shown. */
  label?: string
  act(): unknown
}

/** One page of the panel. Drawing it changes nothing but how far it is scrolled. */
export interface Screen {
  /** The way to it, after the panel's own name. */
  path: string[]
  aside?(): Text
  body(size: Size): Row[]
  bindings(): Binding[]
  /** Sees each key before the bindings do, and returns whether it took it. */
  onKey?(key: Key): boolean
  onClose?(): void
  /** Under `--watch`, a server was restarted. `isShown` if this screen is the one on top. */
  onRestart?(server: string, isShown: boolean): unknown
}

/** What a screen can do to the panel. */
export interface Panel {
  readonly cli: Invocation
  readonly host: Host
  open(screen: Screen): void
  close(screen: Screen): void
  replace(screen: Screen, next: Screen): void
  /** Shows a message until the next key. */
  say(message: Text): void
  redraw(): void
  /** Reads the configuration now, after an edit of it. */
  reload(): Promise<void>
  quit(): void
  /** Runs a request to a server. Under `--watch`, the files that it writes then restart nothing. */
  request<T>(server: string, work: () => Promise<T>): Promise<T>
}
