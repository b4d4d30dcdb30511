import { sandbox } from '@mcpmoor/testkit'
import { libraries } from '@mcpmoor/testkit/workspace'
import { execFile } from 'node:child_process'
import { mkdirSync, symlinkSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { readmeExample } from '../src/readme-example.js'

test.each(libraries())(
  'the README example of $name prints what it says, given that package alone',
  async ({ name, folder }) => {
    const box = sandbox()
    const { code, output } = readmeExample(folder)
    mkdirSync(box.at('node_modules/@mcpmoor'), { recursive: true })
    symlinkSync(folder, box.at(`node_modules/${name}`), 'junction')
    const printed = await promisify(execFile)(process.execPath, [box.write('example.mjs', code)], {
      cwd: box.project,
      env: box.env,
      timeout: 50_000,
    })
    expect(printed).toEqual({ stdout: output, stderr: '' })
  },
)
