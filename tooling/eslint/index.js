import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import globals from 'globals'
import tseslint from 'typescript-eslint'
import { LAYERS } from './layers.js'
import { noImportCycle } from './no-import-cycle.js'

const TESTS = ['**/*.test.*', '**/test/**']
const ENTRY_POINTS = ['apps/cli/src/bin.ts']

const CHANGING_EXPORT = {
  selector: 'ExportNamedDeclaration > VariableDeclaration[kind="let"]',
  message: "The CLI's bundle copies each export once, so a later change would not be seen.",
}

function importDirection([folder, allowed]) {
  const forbidden = `^@mcpmoor\\x2f(?!(${allowed.join('|')})($|\\x2f))|\\x2f(src|dist)\\x2f`
  const message = `${folder} may import only these packages, by name: ${allowed.join(', ') || 'none'}.`
  return {
    files: [`${folder}/src/**`],
    ignores: TESTS,
    rules: {
      'no-restricted-imports': ['error', { patterns: [{ regex: forbidden, message }] }],
      'no-restricted-syntax': [
        'error',
        { selector: `ImportExpression[source.value=/${forbidden}/]`, message },
        CHANGING_EXPORT,
      ],
    },
  }
}

/** The lint rules of the repository whose top folder is `root`. */
export default (root) =>
  defineConfig(
    { ignores: ['**/dist/'] },
    js.configs.recommended,
    tseslint.configs.recommended,
    {
      languageOptions: { globals: globals.node },
      plugins: { mcpmoor: { rules: { 'no-import-cycle': noImportCycle } } },
      rules: {
        eqeqeq: 'error',
        'mcpmoor/no-import-cycle': 'error',
        '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      },
    },
    { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
    {
      files: ['{apps,packages}/*/src/**/*.{ts,tsx}'],
      ignores: TESTS,
      extends: [tseslint.configs.recommendedTypeChecked],
      languageOptions: { parserOptions: { project: './tsconfig.json', tsconfigRootDir: root } },
      rules: {
        'no-console': 'error',
        '@typescript-eslint/no-non-null-assertion': 'error',
        '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      },
    },
    {
      files: ['{apps,packages}/*/src/**'],
      ignores: [...TESTS, ...ENTRY_POINTS],
      rules: {
        'no-restricted-properties': [
          'error',
          ...['env', 'cwd', 'argv', 'exit', 'stdin', 'stdout', 'stderr'].map((property) => ({
            object: 'process',
            property,
            message: 'Only the entry point touches the process; take this as an argument.',
          })),
        ],
      },
    },
    Object.entries(LAYERS).map(importDirection),
  )
