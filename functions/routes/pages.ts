import { createRouter, type Router } from '../route.ts'

export const pageRoutes: Router = createRouter()
