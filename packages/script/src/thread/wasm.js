// @ts-check
// A bundler replaces this file with one that holds the bytes.
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'

export default readFileSync(createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm'))
