// Deno 2.0 lacks this function.
process.getBuiltinModule = undefined
