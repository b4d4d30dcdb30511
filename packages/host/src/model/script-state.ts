import type { Sandbox } from '@mcpmoor/script'
import { ResultShapes } from '@mcpmoor/script/shapes'
import type { RawJson } from '@mcpmoor/raw-json'
import type { ContextOptions } from '../api.ts'
import type { ModelTool } from './directory.ts'

const shapeKey = ({ server, tool }: ModelTool, { principal }: ContextOptions) =>
  `${principal?.id ?? ''}\0${server}\0${tool}`

/** What the scripts of one view share: the sandbox, and the shapes of its tools' last results. */
export class ScriptState {
  sandbox: Sandbox | undefined
  readonly #shapes = new ResultShapes()

  noteResult(tool: ModelTool, request: ContextOptions, args: RawJson, result: RawJson): void {
    this.#shapes.note(shapeKey(tool, request), args, result)
  }

  shapeOf(tool: ModelTool, request: ContextOptions): string | undefined {
    return this.#shapes.get(shapeKey(tool, request))
  }
}
