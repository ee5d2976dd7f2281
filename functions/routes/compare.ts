import { createRouter, type Router } from '../route.ts'

export const compareRoutes: Router = createRouter()
