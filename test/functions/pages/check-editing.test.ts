import { readFileSync } from 'node:fs'
import type { Page } from 'playwright-core'
import { beforeAll, describe, expect, it } from 'vitest'
import { LIMITS } from '../../../lib/base/limits.ts'
import { tool } from '../../servers/fake.ts'
import { startWorker } from '../../support/worker.ts'
import {
  CHROMIUM,
  expectMarkupAsText,
  expectNothingOutlivesTab,
  expectUsable,
  MARKUP,
  press,
  visit,
  WIDTHS,
} from './browser.ts'
import { editor, expectFindings, expectNotice, findings, openFile, paste, places, selection, textIn } from './editor.ts'

const CONFIG = '{"mcpServers":{"a":{"command":"npx -y a"},"b":{"command":"npx -y b"}}}'
const split = (text: string, name: string) => text.replace(`"npx -y ${name}"`, `"npx", "args": ["-y", "${name}"]`)

/** The fields that are set, and the targets. */
const choices = (page: Page) =>
  page
    .locator('#choices :is(select, [type=text], input:checked)')
    .evaluateAll((fields: HTMLInputElement[]) => fields.map(({ value }) => value).filter(Boolean))

async function drop(page: Page, files: Record<string, string>) {
  const dataTransfer = await page.evaluateHandle((given) => {
    const transfer = new DataTransfer()
    for (const [name, text] of Object.entries(given)) transfer.items.add(new File([text], name))
    return transfer
  }, files)
  await editor(page).dispatchEvent('drop', { dataTransfer })
}

async function save(page: Page) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save')])
  return [download.suggestedFilename(), readFileSync(await download.path(), 'utf8')]
}

describe.skipIf(!CHROMIUM)('editing on the check page', () => {
  let url: string
  beforeAll(async () => {
    url = `${(await startWorker()).url}/check`
  })

  describe.each(WIDTHS)('at %i px', (width) => {
    it('formats only the white space, as one undo step', async () => {
      const { page } = await visit(url, width)
      const text = '{"z":12345678901234567890,/* 📚 */"2":1.0,"z":"a  b"}'
      await paste(page, text)
      await press(page, 'Format')
      await expectNotice(page).toBe('Formatted.')
      expect(await textIn(page)).toBe('{\n  "z": 12345678901234567890, /* 📚 */\n  "2": 1.0,\n  "z": "a  b"\n}\n')
      await page.keyboard.press('ControlOrMeta+Z')
      expect(await textIn(page)).toBe(text)

      for (const [other, refusal] of [
        ['{"a":"b  c,"d":1}', 'cannot be formatted. At line 1'],
        ['server:\n  name: a', 'Only JSON'],
      ]) {
        await paste(page, other)
        await press(page, 'Format')
        await expectNotice(page).toContain(refusal)
        expect(await textIn(page)).toBe(other)
      }
    })

    it("ends an example's choices with its text, and keeps the user's", async () => {
      const { page } = await visit(url, width)
      await page.getByLabel('Mode').selectOption('strict')
      await paste(page, CONFIG)
      await press(page, 'Tool example')
      await page.getByLabel('cursor', { exact: true }).check()
      await editor(page).press('Enter')
      expect(await choices(page)).toEqual(['anthropic', 'openai', 'cursor'])
      await press(page, 'Undo')
      await press(page, 'Undo')
      expect([await textIn(page), await choices(page)]).toEqual([CONFIG, ['strict', 'cursor']])

      await press(page, 'Message example')
      await page.reload()
      expect(await choices(page)).toEqual(['tools/call', 'cursor'])
      await paste(page, { jsonrpc: '2.0', id: 1, result: {} })
      await expectFindings(page).toMatch(/^Findings\s+pass/)
      expect(await choices(page)).toEqual(['strict', 'cursor'])
      await press(page, 'Undo')
      await expectFindings(page).toContain('$.result.isError')
    })

    it('keeps the text, its name, the choices and Undo over Back and reload, for the tab only', async () => {
      const { page } = await visit(url, width)
      await page.getByLabel('openai').check()
      await openFile(page, 'claude_desktop_config.json', CONFIG)
      await expectFindings(page).toContain('for claude-desktop')
      for (const comeBack of [() => page.goBack(), () => page.getByRole('link', { name: 'Files' }).click()]) {
        await page.goto(new URL('/status', url).href)
        await comeBack()
        await expectFindings(page).toContain('for claude-desktop')
        expect([await textIn(page), await choices(page)]).toEqual([CONFIG, ['claude_desktop_config.json', 'openai']])
      }
      await press(page, 'Client config example')
      await page.reload()
      await press(page, 'Undo')
      expect(await textIn(page)).toBe(CONFIG)
      expect(await choices(page)).not.toContain('claude-code')
      await expectNothingOutlivesTab(page)

      const otherTab = await page.context().newPage()
      await otherTab.goto(url)
      expect(await textIn(otherTab)).toBe('')
    })

    it('applies one fix or all, each as one undo step, and sends nothing', async () => {
      const { page, requests } = await visit(url, width)
      await paste(page, CONFIG)
      await expectFindings(page).toContain('2 findings can be fixed')
      const loaded = [...requests]
      await expectUsable(page)
      await places(page, 'Apply fix').first().click()
      expect(await textIn(page)).toBe(split(CONFIG, 'a'))
      await press(page, 'Undo')
      expect(await textIn(page)).toBe(CONFIG)

      // The comma hides the other faults, and the right key lays open two more.
      const broken = CONFIG.replace('mcpServers', 'servers').replace(/}$/, ',}')
      await openFile(page, 'claude_desktop_config.json', broken)
      await expectFindings(page).toContain('for claude-desktop')
      await press(page, 'Apply all fixes')
      await expectNotice(page).toBe('Fixed 4 findings.')
      expect(await save(page)).toEqual(['claude_desktop_config.json', split(split(CONFIG, 'a'), 'b')])
      await press(page, 'Undo')
      expect(await textIn(page)).toBe(broken)
      await press(page, 'Format')
      await expectNotice(page).toBe('Formatted.')
      expect(requests).toEqual(loaded)
    })

    it('takes the host from the name of an opened or dropped file, or from the path that the user gives', async () => {
      const { page } = await visit(url, width)
      await page.getByLabel('Host').selectOption('zed')
      await drop(page, { '.mcp.json': CONFIG })
      await expectFindings(page).toContain('for claude-code')
      expect(await textIn(page)).toBe(CONFIG)
      await press(page, 'Undo')
      expect([await textIn(page), await choices(page)]).toEqual(['', ['zed']])

      await page.getByLabel('Host').selectOption('')
      await openFile(page, 'mcp.json', CONFIG)
      await expectFindings(page).toContain('Choose a Host, or complete the File path')
      await page.getByLabel('File path').press('Home')
      await page.keyboard.type('.cursor/\n')
      await expectFindings(page).toContain('for cursor')
      await drop(page, { 'a.json': '{}', 'b.json': '{}' })
      await expectNotice(page).toBe('Drop one file at a time.')
    })
  })

  it('never applies a fix that was made for an older text', async () => {
    const { page } = await visit(url)
    await page.clock.install()
    await page.reload()
    await paste(page, CONFIG)
    await expectFindings(page).toContain('Apply fix')
    await page.clock.pauseAt(Date.now() + 3_600_000)
    await editor(page).press('ControlOrMeta+Home')
    await page.keyboard.type('   ')
    await places(page, /command/)
      .first()
      .dispatchEvent('click')
    expect(await selection(page)).toBe('"command":"npx -y a"')
    await places(page, 'Apply fix').first().dispatchEvent('click')
    await expectNotice(page).toContain('nothing was done')

    // Here the text changes while the checker works.
    await findings(page).evaluate((card) => {
      for (const action of ['fix-all', 'undo'])
        card.closest('form').querySelector<HTMLElement>(`[data-action=${action}]`).click()
    })
    await expectNotice(page).toContain('nothing was done')
    await page.clock.resume()
    expect(await textIn(page)).toBe(CONFIG)
  })

  it('lets an input method replace a selected finding, within the policy', async () => {
    const { page } = await visit(url)
    await paste(page, CONFIG)
    await places(page, /command/)
      .first()
      .click()
    const devTools = await page.context().newCDPSession(page)
    await devTools.send('Input.imeSetComposition', { text: 'ほ', selectionStart: 1, selectionEnd: 1 })
    await devTools.send('Input.insertText', { text: '本' })
    expect(await textIn(page)).toBe(CONFIG.replace('"command":"npx -y a"', '本'))
  })

  it('reads a file as Windows saves it, and keeps its line ends', async () => {
    const { page } = await visit(url)
    const text = `\r\n${CONFIG}\r\n`
    await openFile(page, 'claude_desktop_config.json', Buffer.from(`\uFEFF${text}`, 'utf16le'))
    await expectFindings(page).toContain('byte-order-mark')
    await press(page, 'Apply all fixes')
    await expectNotice(page).toBe('Fixed 2 findings.')
    expect((await save(page))[1]).toBe(split(split(text, 'a'), 'b'))
    await expectFindings(page).toContain('Nothing to fix')

    await openFile(page, 'empty.json', '')
    await expectNotice(page).toContain('The file is empty')
    await openFile(page, 'latin.json', Buffer.from('{"name":"é"}', 'latin1'))
    await expectNotice(page).toContain('not UTF-8')
    await openFile(page, 'tool.json', JSON.stringify(tool(MARKUP)))
    await expectFindings(page).toContain('data-planted')
    await expectMarkupAsText(page)
  })

  it('refuses a file past the limit, and leaves the text alone', async () => {
    const { page } = await visit(url)
    await paste(page, CONFIG)
    await page.locator('#file').evaluate((input: HTMLInputElement, size) => {
      const transfer = new DataTransfer()
      transfer.items.add(new File([new Uint8Array(size)], 'large.json'))
      input.files = transfer.files
      input.dispatchEvent(new Event('change'))
    }, LIMITS.inputBytes + 1)
    await expectNotice(page).toBe('"large.json" was not opened, since it is larger than the limit of 16 MiB.')
    expect(await textIn(page)).toBe(CONFIG)
  })

  it('works on megabytes in one line, and asks before it loses them', async () => {
    const { page } = await visit(url, 390)
    await paste(page, CONFIG)
    await page.reload()
    const tools = Array.from({ length: 1500 }, (_, index) => tool(`find_${index}`, { title: 'Books. '.repeat(400) }))
    await paste(page, JSON.stringify([...tools, tool('last', { inputSchema: { type: 'array' } })]))
    await expectNotice(page).toContain('The browser cannot keep this text')
    await places(page, /\[1500\]\.inputSchema\.type/)
      .first()
      .click()
    await expect.poll(() => selection(page), { timeout: 30_000 }).toBe('"type":"array"')

    await press(page, 'Tool example')
    await expectNotice(page).toContain('earlier versions are too large')
    await press(page, 'Undo')
    const [question] = await Promise.all([page.waitForEvent('dialog'), page.reload()])
    expect([question.type(), await textIn(page)]).toEqual(['beforeunload', ''])
  })
})
