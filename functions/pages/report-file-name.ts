export const REPORT_FILE_NAME = 'mcp-lookout-report.json'
