import { afterEach, expect, it, vi } from 'vitest'
import { poll } from '../../../functions/pages/client/poll.ts'

afterEach(() => {
  vi.useRealTimers()
  vi.unstubAllGlobals()
})

it('refreshes a page often while it is used, seldom when it is left, and never while it is hidden', async () => {
  const page = Object.assign(new EventTarget(), { hidden: false })
  vi.useFakeTimers()
  vi.stubGlobal('document', page)
  const refresh = vi.fn(async () => {})
  const runsIn = async (minutes: number) => {
    refresh.mockClear()
    await vi.advanceTimersByTimeAsync(minutes * 60_000)
    return refresh.mock.calls.length
  }
  poll(refresh)
  expect([await runsIn(10), await runsIn(65)]).toEqual([19, 6])
  page.dispatchEvent(new Event('keydown'))
  expect(refresh).toHaveBeenCalledTimes(7)
  expect(await runsIn(1)).toBe(2)
  page.hidden = true
  expect(await runsIn(60)).toBe(0)
})
