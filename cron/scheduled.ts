export async function runScheduled(_env: Record<string, unknown>): Promise<void> {}
