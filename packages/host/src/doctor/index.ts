export { clientFindings } from './clients.ts'
export { planFindings, serverFindings } from './findings.ts'
export { type ToolCosts, toolCosts } from './tool-costs.ts'
