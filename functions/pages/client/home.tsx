import { REPORT_FILE_NAME } from '../report-file-name.ts'
import { download, enableCopyButtons, onClick } from './dom.ts'
import { followHistory, shownOutcome } from './home/history.ts'
import { enableSavedReports } from './home/saved-reports.ts'
import { enableSharing } from './home/share.tsx'
import { enableValidation } from './home/validate.ts'
import { enableReport } from './report.ts'

enableValidation()
enableSharing()
enableSavedReports()
enableReport()
enableCopyButtons()
onClick('[data-download]', () =>
  download(REPORT_FILE_NAME, JSON.stringify(shownOutcome()?.report, null, 2), 'application/json'),
)
followHistory()
