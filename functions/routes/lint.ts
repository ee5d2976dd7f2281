import { createRouter, type Router } from '../route.ts'

export const lintRoutes: Router = createRouter()
