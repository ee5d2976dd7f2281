import * as z from 'zod'

// Before any schema is made: zod would try `new Function`, which the Content-Security-Policy reports.
z.config({ jitless: true })
