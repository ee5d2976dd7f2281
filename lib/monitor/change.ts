import * as z from 'zod'
import { ChangeSchema } from '../compare/schemas.ts'
import { MONITOR_KINDS } from './settings.ts'

/** A change that `compare` found, or one of the monitor's own two kinds. */
export const MonitorChangeSchema = ChangeSchema.extend({ kind: z.enum(MONITOR_KINDS) })
export type MonitorChange = z.infer<typeof MonitorChangeSchema>
