import { createRouter, type Router } from '../route.ts'

export const higressRoutes: Router = createRouter()
