export { CheckPage } from './check.tsx'
export { HomePage } from './home.tsx'
export { MonitorPage, ProblemPage } from './monitor.tsx'
export { ReferencePage } from './reference.tsx'
