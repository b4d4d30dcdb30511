import type { Remedy } from '@mcpmoor/diagnostics'
import { expect, test } from 'vitest'
import { diagnosticJson, hintOf } from './remedy.ts'

test.each<[Remedy, string]>([
  [{ action: 'sign-in', server: 'url:example.com' }, 'mcpmoor login URL'],
  [{ action: 'sign-in', withClientSecret: true }, 'mcpmoor login NAME --client-secret'],
  [{ action: 'sign-out', server: "it's; rm" }, `mcpmoor logout 'it'\\''s; rm'`],
  [{ action: 'trust', folder: '/my work' }, "mcpmoor trust --project '/my work'"],
  [{ action: 'grant-variables', server: 'a', variables: [] }, 'mcpmoor approve a --env NAME'],
  [
    { action: 'grant-variables', server: 'a', variables: ['A', 'B'], pluginDir: '/p q' },
    "mcpmoor approve a --env A --env B --plugin-dir '/p q'",
  ],
  [
    { action: 'remove', server: 'a', scopes: ['local', 'user'] },
    'mcpmoor remove a -s local, or: mcpmoor remove a -s user',
  ],
  [
    { action: 'register-client', server: 'a', callbackPort: 8080 },
    'mcpmoor add --replace --client-id ID --client-secret --callback-port 8080 a URL',
  ],
  [{ action: 'restart-daemon' }, 'mcpmoor down, then: mcpmoor up'],
])('%j ends the hint with %s', (remedy, command) => {
  expect(hintOf({ hint: 'mend it', remedy })).toBe(`mend it; run: ${command}`)
})

test('JSON has the command in the hint', () => {
  const note = { severity: 'warning', code: 'c', message: 'm' } as const
  expect(diagnosticJson({ ...note, remedy: { action: 'diagnose' } })).toEqual({ ...note, hint: 'run: mcpmoor doctor' })
})
