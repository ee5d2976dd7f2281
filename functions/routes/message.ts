import { createRouter, type Router } from '../route.ts'

export const messageRoutes: Router = createRouter()
