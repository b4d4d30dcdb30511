export { clientFindings } from '@mcpmoor/clients'
export { planFindings, serverFindings } from './findings.ts'
export { type ToolCosts, toolCosts } from './tool-costs.ts'
