/** The response header that lets a report be shared. The page's script imports this file, so it imports nothing. */
export const RECEIPT_HEADER = 'report-receipt'
