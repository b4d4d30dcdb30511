export * from './remote/index.ts'
export * from './stdio/index.ts'
