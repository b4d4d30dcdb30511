import { sandbox } from '@mcpmoor/testkit'
import { expect, test } from 'vitest'
import { choosePolicyFolder } from './policy-folder.ts'
import { Reading } from './reading.ts'

test('another policy folder counts only where the system has no policy', () => {
  const box = sandbox()
  box.write('system/CLAUDE.md', '')
  expect(choosePolicyFolder(new Reading(), box.at('system'), box.policy)).toBe(box.policy)
  box.write('system/managed-settings.d/a.json', {})
  expect(choosePolicyFolder(new Reading(), box.at('system'), box.policy)).toBe(box.at('system'))
})
