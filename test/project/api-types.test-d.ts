import { expectTypeOf } from 'vitest'
import type * as z from 'zod'
import type { ComparisonSchema } from '../../functions/schemas/comparison.ts'
import type { HigressValidationSchema, LintResultSchema, MessageCheckSchema } from '../../functions/schemas/offline.ts'
import type { ComplianceSchema, ReportSchema } from '../../functions/schemas/report.ts'
import type * as tables from '../../lib/engine/option-table.ts'
import type { OptionsSchema, runtimeFields } from '../../lib/engine/options.ts'
import type * as api from '../../lib/index.ts'

// The public types are written out, so that the package names no zod and keeps its doc comments. `tsc` checks this file,
// and fails when a type and its schema differ in any field, optional ones included.

type Options<Table extends tables.OptionTable> = z.output<OptionsSchema<Table>>
type LiveOptions<Table extends tables.OptionTable> = z.output<
  z.ZodObject<OptionsSchema<Table>['shape'] & typeof runtimeFields>
>

expectTypeOf<LiveOptions<typeof tables.VALIDATE_OPTIONS>>().toEqualTypeOf<api.ValidateOptions>()
expectTypeOf<LiveOptions<typeof tables.COMPLIANCE_OPTIONS>>().toEqualTypeOf<api.ComplianceOptions>()
expectTypeOf<Options<typeof tables.LINT_OPTIONS>>().toEqualTypeOf<api.LintOptions>()
expectTypeOf<Options<typeof tables.MESSAGE_OPTIONS>>().toEqualTypeOf<api.CheckMessageOptions>()
expectTypeOf<Options<typeof tables.HIGRESS_OPTIONS>>().toEqualTypeOf<api.HigressOptions>()
// The released type of lint's `protocolVersion` is any string, and programs may rely on that.
expectTypeOf<Omit<Options<typeof tables.LINT_FILE_OPTIONS>, 'protocolVersion'>>().toEqualTypeOf<
  Omit<api.LintArguments, 'protocolVersion'>
>()

expectTypeOf<z.output<typeof ReportSchema>>().toEqualTypeOf<api.Report>()
expectTypeOf<z.output<typeof ComplianceSchema>>().toEqualTypeOf<api.Compliance>()
expectTypeOf<z.output<typeof ComparisonSchema>>().toEqualTypeOf<api.Comparison>()
expectTypeOf<z.output<typeof LintResultSchema>>().toEqualTypeOf<api.LintResult>()
expectTypeOf<z.output<typeof MessageCheckSchema>>().toEqualTypeOf<api.MessageCheck>()
expectTypeOf<z.output<typeof HigressValidationSchema>>().toEqualTypeOf<api.HigressValidation>()
