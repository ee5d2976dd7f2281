import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, it } from 'vitest'
import { EXAMPLES } from '../../../functions/pages/check-examples.ts'
import { tool } from '../../servers/fake.ts'
import { CORPUS, hasCorpus } from '../../support/needs.ts'
import { startWorker } from '../../support/worker.ts'
import {
  CHROMIUM,
  expectMarkupAsText,
  expectNothingOutlivesTab,
  expectUsable,
  focused,
  MARKUP,
  press,
  textOf,
  visit,
  WIDTHS,
} from './browser.ts'
import { editor, expectFindings, findings, isInSight, paste, places, selection, textIn } from './editor.ts'

const PHONE_HEIGHT = 844

const MISTAKES = {
  Message: /JSON-RPC message.*\$\.result\.isError/s,
  Tool: /Tool definitions.*anthropic\s+error/s,
  'server.json': /Read as: server\.json.*\^1\.2\.0/s,
  'Client config': /Client config, for claude-code.*type/s,
  'x402 payment request': /x402 payment request.*USD Coin/s,
  Higress: /Higress config.*line 12/s,
}

describe.skipIf(!CHROMIUM)('the check page', () => {
  let url: string
  beforeAll(async () => {
    url = `${(await startWorker()).url}/check`
  })

  it.each(WIDTHS)('finds the mistake in each example and sends nothing, at %i px', async (width) => {
    const { page, requests } = await visit(url, width)
    const loaded = [...requests]
    await expectUsable(page)
    for (const { label } of EXAMPLES) {
      await press(page, `${label} example`)
      await expectFindings(page).toMatch(MISTAKES[label])
      expect(await page.getByRole('status').innerText()).toMatch(/^fail/)
    }
    await expectUsable(page)
    expect(requests).toEqual(loaded)
    await expectNothingOutlivesTab(page)
  })

  it('checks as you type, offline too', async () => {
    const { page } = await visit(url)
    await editor(page).pressSequentially('{"jsonrpc":"2.0","id":1,"method":"ping"')
    await expectFindings(page).toMatch(/1 error.*line 1/s)
    await page.context().setOffline(true)
    await page.keyboard.type('}')
    await expectFindings(page).toMatch(/pass.*Nothing to fix/s)
    await paste(page, { colour: 'red' })
    await expectFindings(page).toContain('unknown shape')
    await paste(page, ' ')
    await expectFindings(page).toContain('Nothing to check yet')
  })

  it('follows the choices of method, revision, targets, host and type', async () => {
    const { page } = await visit(url)
    await paste(page, { jsonrpc: '2.0', id: 1, result: { content: 'text' } })
    await expectFindings(page).toContain('pass')
    await page.getByLabel('Method').selectOption('tools/call')
    await expectFindings(page).toContain('$.result.content')
    await page.getByLabel('Revision').selectOption('2026-07-28')
    await expectFindings(page).toContain('resultType')

    await paste(page, tool('books.find'))
    await expectFindings(page).toMatch(/pass.*Tool definitions/s)
    await page.getByLabel('openai').check()
    await expectFindings(page).toMatch(/openai\s+error/)

    await paste(page, { mcpServers: { books: { command: 'books' } } })
    await expectFindings(page).toMatch(/pass.*Client config/s)
    await page.getByLabel('Host').selectOption('zed')
    await expectFindings(page).toMatch(/for zed.*context_servers/s)
    await page.getByLabel('Type').selectOption('server.json')
    await expectFindings(page).toMatch(/fail.*Read as: server\.json/s)
  })

  it.each(WIDTHS)('groups findings under their tools, below the choices and the table, at %i px', async (width) => {
    const { page } = await visit(url, width)
    await page.getByLabel('openai').check()
    await paste(page, [...Array.from({ length: 60 }, (_, index) => tool(`books.find_${index}`)), tool('sound')])
    await expectFindings(page).toMatch(/openai\s+error\s+60\s+0\s+1\s.*name-pattern.*in 60 tools\s+books\.find_0/s)
    await expectFindings(page).toMatch(/Size: [\d,]+ tokens \(estimate\)/)
    const parts = ['#choices', 'table', '.finding-group'].map((part) => page.locator(part).first().boundingBox())
    const tops = (await Promise.all(parts)).map(({ y }) => y)
    expect(tops).toEqual(tops.toSorted((a, b) => a - b))
    expect(await page.getByRole('link', { name: 'provider/name-pattern' }).getAttribute('href')).toBe(
      '/docs/rules/provider/name-pattern',
    )

    await findings(page).getByText('Also in 59 more places').first().click()
    const last = places(page, /\[59\]\.name/).first()
    await last.press('Enter')
    expect(await selection(page)).toBe('"name": "books.find_59"')
    expect(await page.evaluate('scrollY')).toBeGreaterThan(2000)
    await expect.poll(() => page.locator('.cm-chosen').evaluate(isInSight)).toBe(true)
    expect(await last.evaluate(isInSight)).toBe(true)
    expect(await page.locator('.cm-finding[part=fail]').allInnerTexts()).toContain('"name": "books.find_59"')

    await page.keyboard.press('Escape')
    expect(await focused(page).innerText()).toContain('[59].name')
    await page.keyboard.press('Enter')
    await page.keyboard.type('"name": "find_59"')
    await expectFindings(page).toMatch(/Also in 58 more places.*books\.find_58/s)
    await page.keyboard.press('Tab')
    expect(await focused(page).getAttribute('id')).toBe('type')
  })

  it('shows a finding on a touch screen without raising the keyboard', async () => {
    const { page } = await visit(url, 390)
    const devTools = await page.context().newCDPSession(page)
    await devTools.send('Emulation.setTouchEmulationEnabled', { enabled: true })
    await press(page, 'x402 payment request example')
    await places(page, /extra\.name/).click()
    await expect.poll(() => page.locator('.cm-chosen').evaluate(isInSight)).toBe(true)
    expect(await page.locator('.cm-chosen').innerText()).toBe('"name": "USDC"')
    expect(await focused(page).innerText()).toContain('extra.name')
  })

  it.each(WIDTHS)('selects just the text at fault, and nothing for a missing key, at %i px', async (width) => {
    const { page } = await visit(url, width)
    const oneLine = '{"mcpServers":{"📚":{"command":"npx -y b","args":[]},"b":{"env":{}}}}'
    await paste(page, oneLine)
    await expectFindings(page).toContain('one-transport')
    await places(page, /mcpServers\.b, /).click()
    expect([await selection(page), await page.locator('.cm-chosen').innerText()]).toEqual(['', '"b"'])
    await places(page, /command/).click()
    await page.keyboard.press('Delete')
    expect(await textIn(page)).toBe(oneLine.replace('"command":"npx -y b"', ''))

    for (const [text, place, expected] of [
      ['\uFEFF{"mcpServers":{"a":{"command":"npx -y b"}}}', /command/, '"command":"npx -y b"'],
      ['{\r\n\t// 📚\r\n\t"servers": {"📚": {"command": "npx -y b"}}\r\n}', /command/, '"command": "npx -y b"'],
      ['[mcp_servers."📚"]\r\n\tcommand = "npx -y b" # 📚\r\n', /command/, 'command = "npx -y b"'],
      [
        EXAMPLES.at(-1).text.replace('{{ .args.city }', '📚{{ .args.cty }}').replaceAll('\n', '\r\n'),
        /url/,
        '.args.cty',
      ],
    ] as const) {
      await paste(page, text)
      await expectFindings(page).toMatch(place)
      await places(page, place).first().click()
      expect(await selection(page)).toBe(expected)
    }
  })

  it('lists the worst findings of very many, and counts the rest', async () => {
    const { page } = await visit(url)
    await paste(page, JSON.stringify(Array.from({ length: 2100 }, (_, index) => ({ name: `tool_${index}` }))))
    await expectFindings(page).toMatch(/And [\d,]+ more findings/)
    expect(await page.locator('.finding').count()).toBe(2000)
  })

  it('names its own field in advice', async () => {
    const { page } = await visit(url)
    await paste(page, { colour: 'red' })
    await expectFindings(page).toMatch(/Fix: .*\bType\b/)
    expect(await textOf(page)).not.toContain('--type')
  })

  describe.skipIf(!hasCorpus())('on the largest list of the corpus', () => {
    it.each(WIDTHS)('has the first error within two screens, with every target, at %i px', async (width) => {
      const folder = join(CORPUS, 'popular')
      const [largest] = readdirSync(folder)
        .map((file) => readFileSync(join(folder, file), 'utf8'))
        .sort((a, b) => b.length - a.length)
      const { page } = await visit(url, width)
      await page.setViewportSize({ width, height: PHONE_HEIGHT })
      for (const box of await page.getByRole('checkbox').all()) await box.check()
      await paste(page, largest)
      await expectFindings(page).toMatch(/^Findings\s+fail/)
      const error = page
        .locator('.finding-group', { has: page.locator('.pill.fail') })
        .locator('.finding > p')
        .first()
      const bottom = await error.evaluate((element) => element.getBoundingClientRect().bottom + scrollY)
      expect(bottom).toBeLessThan(2 * PHONE_HEIGHT)
    })
  })

  it('keeps pasted markup as text', async () => {
    const { page } = await visit(url, 390)
    await page.getByLabel('anthropic').check()
    await paste(page, tool(MARKUP))
    await expectFindings(page).toMatch(/anthropic\s+error/)
    await page.getByText('Each tool against each target').click()
    await expectMarkupAsText(page)
    await expectUsable(page)
  })

  it('says so if the checker cannot be loaded', async () => {
    const { page } = await visit(url)
    await page.context().route('**/checker-*.js', (route) => route.abort())
    await page.reload()
    await paste(page, '{}')
    await expectFindings(page).toContain('The check could not run')
    expect(await textOf(page)).not.toContain('Nothing to fix')
  })
})
