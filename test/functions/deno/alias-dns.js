// Gives loopback a name that does not look private. The look-up itself is Deno's own.
const { promises } = process.getBuiltinModule('node:dns')
const { lookup } = promises
promises.lookup = (name, options) => lookup(name === 'inner.example.com' ? 'localhost' : name, options)
