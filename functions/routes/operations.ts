import { createRouter, type Router } from '../route.ts'

export const operationRoutes: Router = createRouter()
