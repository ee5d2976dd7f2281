import { createRouter, type Router } from '../route.ts'

export const monitorRoutes: Router = createRouter()
