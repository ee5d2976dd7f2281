// Fails if a test was skipped, other than a corpus suite on a machine without the corpus.
import { existsSync, readFileSync } from 'node:fs'

const tests = JSON.parse(readFileSync(process.argv[2], 'utf8')).testResults.flatMap((file) => file.assertionResults)
const excused = ({ ancestorTitles }) => !existsSync('../shared/corpus') && /corpus/i.test(ancestorTitles.join())
const notRun = tests.filter(({ status }) => status !== 'passed')
const unexcused = notRun.filter((test) => !excused(test))

for (const { fullName, status } of unexcused) console.error(`${status}: ${fullName}`)
console.log(
  `${tests.length - notRun.length} passed, ${unexcused.length} failed, ${notRun.length - unexcused.length} skipped`,
)
if (unexcused.length > 0) process.exit(1)
