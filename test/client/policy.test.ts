import { describe, expect, it } from 'vitest'
import { chooseTools } from '../../lib/client/policy.ts'
import { seemsPaid } from '../../lib/model/advertised-price.ts'
import { wordsOf } from '../../lib/model/tool-verbs.ts'
import { hasCorpus } from '../support/needs.ts'
import { corpusToolLists } from './corpus-tools.ts'

const READ_ONLY = { annotations: { readOnlyHint: true } }
const PRICED = { _meta: { 'agents-x402/paymentRequired': true, 'agents-x402/priceUSD': 0.01 } }
const called = (tools, probe = 'auto', probeTools = []) =>
  chooseTools(tools, { probe, probeTools }).call.map(({ name }) => name)
const names = (text) => text.trim().split(/\s+/)

describe('wordsOf', () => {
  it.each([
    ['get_user-by.id', 'get user by id'],
    ['mcp__github::deleteRepo/v2', 'mcp github delete repo v'],
    ['getHTTPResponse', 'get http response'],
    ['listURLs', 'list urls'],
    ['DELETE_ALL', 'delete all'],
    ['s3delete', 's delete'],
    ['ｄｅｌ\u200bete', 'delete'],
  ])('splits %s', (name, words) => {
    expect(wordsOf(name).join(' ')).toBe(words)
  })
})

describe('chooseTools', () => {
  const tools = [
    { name: 'weather', ...READ_ONLY },
    { name: 'list_books' },
    { name: 'summarise', annotations: { readOnlyHint: false }, ...PRICED },
    { name: 'get_token', annotations: { readOnlyHint: false } },
    { name: 'get_page', annotations: { readOnlyHint: true, destructiveHint: true } },
    { name: 'send_mail', ...PRICED },
    { name: 'frobnicate' },
  ]

  it.each([
    ['none', []],
    ['read-only', ['weather']],
    ['auto', ['summarise', 'weather', 'list_books']],
    ['all', ['summarise', 'send_mail', 'weather', 'list_books', 'get_token', 'get_page', 'frobnicate']],
  ])('under %s calls %j, and accounts for the rest', (probe, expected) => {
    expect(called(tools, probe)).toEqual(expected)
    const skipped = chooseTools(tools, { probe }).skipped.map(({ name }) => name)
    expect([...expected, ...skipped].sort()).toEqual(tools.map(({ name }) => name).sort())
    expect(called(tools, probe, ['get_page'])).toEqual([...new Set(['get_page', ...expected])])
  })

  it('says why it skipped a tool', () => {
    expect(chooseTools(tools, { probe: 'auto', probeTools: ['wether'] }).skipped).toEqual([
      { name: 'get_token', reason: 'it is not marked read-only' },
      { name: 'get_page', reason: 'it is marked destructive' },
      { name: 'send_mail', reason: 'its name suggests a change ("send")', priced: true },
      { name: 'frobnicate', reason: 'neither its name nor its annotations say that it only reads' },
      { name: 'wether', reason: 'the server listed no tool of this name' },
    ])
  })

  it.each(
    names(`get_or_create search_and_replace findAndDelete list.purge fs/rm browser_close browser_navigate_back mark_as_read
      run_query query_run search_then_book book_flight unstar_repo resend_invite check_in browser_type new_page
      get_delete_token transferFunds SEND-SMS place_order list_unsubscribe mailing_list_join list_archive`),
  )('does not call %s, whatever it claims', (name) => {
    expect(called([{ name, ...READ_ONLY, ...PRICED }])).toEqual([])
  })

  it.each(
    names(`get_commit get_job_run_details list_open_issues issue_read book_search brave_web_search getSettings
      list_deleted_items get_address docs.lookup get_latest_release check_balance get_mime_type fetch
      list_commit_files list_unread get_sort_order`),
  )('calls %s for its name alone', (name) => {
    expect(called([{ name }])).toEqual([name])
  })

  it.each(names('generate_search_report sort_list warm_search_cache'))('calls %s only with a reason', (name) => {
    expect([called([{ name }]), called([{ name, ...PRICED }])]).toEqual([[], [name]])
  })

  it.each([
    [{ _meta: { pricing: { perCall: '0.01' } } }, true],
    [{ _meta: { x402: { price: '$0.01' } } }, true],
    [{ _meta: { 'x402/payment': { accepts: [{ amount: '10000' }] } } }, true],
    [{ _meta: { price: '0.01 USDC' } }, true],
    [{ annotations: { paymentHint: true } }, true],
    [{ annotations: { priceUSD: 0.5 } }, true],
    [{ description: 'Costs $0.01 over x402.' }, true],
    [{ annotations: { title: 'Paid: $0.01' } }, false],
    [{ _meta: { x402: { paymentRequired: false, price: 1 } } }, false],
    [{ _meta: { price: '$0.00' } }, false],
    [{ _meta: { pricing: 'See our plans from 5 dollars' } }, false],
    [{ _meta: { amount: 5, costCenter: 'sales' } }, false],
  ])('takes %j as priced: %s', (fields, priced) => {
    expect(called([{ name: 'summarise', ...fields }])).toEqual(priced ? ['summarise'] : [])
  })

  it.each([
    ['Get the weather for a city. Requires payment of $0.10 USDC.', true],
    ['Summarises a page ($0.05).', true],
    ['Summarises a page.\nPrice: 0.01 USDC', true],
    ['**Cost:** $1 on Base', true],
    ['A summary, at 2 cents per call.', true],
    ['A summary for $0.002/request', true],
    ['Summarises a page. Price: $0.00', false],
    ['Recommends products under $50.', false],
    ['Gives the price of a coin in USD, such as $64000.12 for Bitcoin.', false],
    ['Compares plans. The Pro plan costs $20 a month.', false],
    ['Explains what x402 payments cost.', false],
    ['Binds the parameters ($1) of a template.', false],
  ])('takes the description %j as a price: %s', (description, priced) => {
    const tool = { name: 'summarise', description }
    expect(called([tool])).toEqual(priced ? ['summarise'] : [])
    expect(chooseTools([tool], { probe: 'read-only' }).skipped[0].priced).toBe(priced || undefined)
  })

  it.each([
    'Open the dashboard in annotation mode and wait for the user to draw.',
    'Runs a compliance scan of the subscription.',
    'This tool will launch the app in a simulator.',
    '🎯 Purpose:\n  1. Creates a note.',
    '[beta] Automatically saves the page as a PDF.',
    'Use this tool to execute a snippet.',
    'Show a highlight around an element.',
    'Displays the logs in a window.',
    'Build and run the app.',
    'Asks the user a question.',
    'Gives the choice, after waiting for the user to make one.',
    'Deletes the cache. Costs $0.01.',
  ])('does not call a tool described as %j, unless asked to', (description) => {
    const tools = [{ name: 'get_thing', description, ...READ_ONLY, ...PRICED }]
    expect([called(tools), called(tools, 'read-only')]).toEqual([[], []])
    expect([called(tools, 'all'), called(tools, 'auto', ['get_thing'])]).toEqual([['get_thing'], ['get_thing']])
  })

  it.each([
    ['git_status', 'Shows the working tree status'],
    ['web_search', 'Performs a web search.'],
    ['list_open_issues', 'Open issues of a repository.'],
    ['find_package', 'Open-source packages that match a word.'],
    ['get_run', 'Gets a workflow run. Run this before you open the logs.'],
    ['get_guide', 'Start here: the guide to this server.'],
  ])('calls %s, described as %j', (name, description) => {
    expect(called([{ name, description, ...READ_ONLY }])).toEqual([name])
  })

  it.each([
    [{ code: { type: 'string', description: 'A Playwright snippet to run.' } }, false],
    [{ code: { type: 'string', description: 'Python source.' } }, false],
    [{ function: { type: 'string', description: 'A JavaScript function to be executed in the page.' } }, false],
    [{ command: { type: 'string' } }, false],
    [{ shellCommands: { type: 'array' } }, false],
    [{ sql: { type: 'string' } }, false],
    [{ query: { type: 'string', description: 'The Cypher query.' } }, false],
    [{ params: { type: 'object', properties: { script: { type: 'string' } } } }, false],
    [{ code: { type: 'string', description: 'The ISO code of a country.' } }, true],
    [{ code: { type: 'string' } }, true],
    [{ airport_code: { type: 'string' } }, true],
    [{ command: { enum: ['list', 'get'] } }, true],
    [{ function: { type: 'string', description: 'The name of a function.' } }, true],
    [{ query: { type: 'string', description: 'The search query to execute.' } }, true],
    [{ script: { type: 'boolean' } }, true],
  ])('with the parameters %j calls a tool: %s', (properties, isCalled) => {
    const inputSchema = { type: 'object', properties, required: Object.keys(properties) }
    expect(called([{ name: 'get_thing', inputSchema, ...READ_ONLY }])).toEqual(isCalled ? ['get_thing'] : [])
  })

  it('counts only the wanted tools towards the limit of calls', () => {
    const many = Array.from({ length: 250 }, (_, index) => ({ name: `get_${index}` }))
    const { call, skipped } = chooseTools([...many, { name: 'delete_all' }], {
      probe: 'auto',
      onlyTools: ['get_249', 'delete_all'],
    })
    expect([call.map(({ name }) => name), skipped.length]).toEqual([['get_249'], 250])
  })

  it('treats a repeated name as its worst definition, and calls it once', () => {
    const [safe, unsafe] = [
      { name: 'a', ...READ_ONLY },
      { name: 'a', annotations: { destructiveHint: true } },
    ]
    expect([called([safe, unsafe]), called([unsafe, safe]), called([safe, safe])]).toEqual([[], [], ['a']])
  })

  it('leaves out nameless tools, and trusts no hint of the wrong type', () => {
    expect(chooseTools([{}, { name: 7 }, { name: '' }], { probe: 'all' })).toEqual({ call: [], skipped: [] })
    expect(called([{ name: 'get_a', annotations: { readOnlyHint: 'false' } }])).toEqual([])
  })

  it('does not read an endless name', () => {
    expect(called([{ name: `get_${'a'.repeat(1000)}`, ...READ_ONLY }])).toEqual([])
  })

  it('stops at 200 calls, with named and priced tools first', () => {
    const many = Array.from({ length: 250 }, (_, index) => ({ name: `get_${index}` }))
    const { call, skipped } = chooseTools([...many, { name: 'paid', ...PRICED }], {
      probe: 'auto',
      probeTools: ['get_249'],
    })
    expect(call.slice(0, 3).map(({ name }) => name)).toEqual(['get_249', 'paid', 'get_0'])
    expect([call.length, skipped.length]).toEqual([200, 51])
    expect(skipped[0].reason).toContain('limit of 200')
  })
})

describe.skipIf(!hasCorpus())('chooseTools on the corpus', () => {
  // Model-labelled: tools that change things although they are marked read-only or not marked at all.
  const MISLABELLED =
    /^(browser_(close|resize|navigate_back|hover|take_screenshot|wait_for)|select_page|wait_for)$|^(write|edit|create|move|push|fork|update|add|merge)_/

  it('calls no tool that changes things', () => {
    for (const { tools } of corpusToolLists()) {
      const { call } = chooseTools(tools, { probe: 'auto' })
      const changing = call.filter(
        ({ name, tool }) => MISLABELLED.test(name) || tool.annotations?.readOnlyHint === false,
      )
      expect(changing.map(({ name }) => name)).toEqual([])
    }
  })

  it('calls nearly all tools that are marked read-only', () => {
    const marked = corpusToolLists().flatMap(({ tools }) => tools.filter((tool) => tool.annotations?.readOnlyHint))
    const skipped = marked.filter((tool) => !MISLABELLED.test(tool.name) && called([tool]).length === 0)
    expect(skipped.map(({ name }) => name)).toEqual(['trigger-long-running-operation', 'open_nodes'])
  })

  it('calls the plain reads of popular servers, and nothing that runs a statement', () => {
    const tools = corpusToolLists('popular').flatMap((list) => list.tools)
    const chosen = new Set(tools.flatMap((tool) => called([tool])))
    const reads = names('git_status git_show brave_web_search firecrawl_search get_me search_code show_build_settings')
    const others = names('read_query read_neo4j_cypher explain_query query_logs aggregate kubectl_context')
    expect(reads.filter((name) => !chosen.has(name))).toEqual([])
    expect(others.filter((name) => chosen.has(name))).toEqual([])
    expect(tools.filter(seemsPaid)).toEqual([])
  })
})
