import { describe, expect, it } from 'vitest'
import { compare } from '../../lib/compare/index.ts'
import {
  codesOf,
  compareEdit,
  edited,
  evmOffer,
  kindsOf,
  oauth,
  paymentRequired,
  report,
  STRANGER,
  shutOut,
} from './snapshots.ts'

describe('a server that could not be seen', () => {
  it.each(['down', 'not-mcp', 'blocked', 'auth-required', 'payment-required'])(
    '%s is no change, either way',
    (state) => {
      const unseen = shutOut(report(), state)
      for (const comparison of [
        compare({ before: report(), after: unseen }),
        compare({ before: unseen, after: report() }),
      ]) {
        expect(comparison).toMatchObject({
          changes: [],
          diff: { tools: { added: [], removed: [] }, x402: { toolsRemoved: [] } },
        })
        expect(comparison.findings).toMatchObject([{ severity: 'warning', location: 'compare' }])
        expect(comparison.diff.categories.changed).not.toHaveProperty('hasTools')
      }
    },
  )

  it('is told apart when it was open before', () => {
    const locked = ({ snapshot }) => shutOut(snapshot, 'auth-required')
    const withToken = ({ snapshot }) => snapshot.coverage.credentials.push('header authorization')
    expect(codesOf(compareEdit(locked))).toEqual(['CMP-010'])
    expect(codesOf(compareEdit(locked, withToken))).toEqual(['CMP-004'])
  })

  it('still shows a payment request for the whole endpoint', () => {
    const paywalled = (offer) => {
      const snapshot = shutOut(report(), 'payment-required')
      snapshot.entries.x402.perTool['*'] = paymentRequired(offer)
      return snapshot
    }
    const before = paywalled(evmOffer())
    const onServer = (kind) => [{ kind, subjectType: 'server', subject: 'server' }]
    expect(compare({ before, after: paywalled(evmOffer({ payTo: STRANGER })) }).changes).toMatchObject(
      onServer('pay-to-changed'),
    )
    expect(compare({ before: report(), after: before }).changes).toMatchObject(onServer('now-paid'))
    expect(compare({ before, after: shutOut(report(), 'down') }).changes).toEqual([])
  })

  it('has only that OAuth metadata compared which both sides found', () => {
    const locked = (auth) => ({ ...shutOut(report(), 'auth-required'), auth })
    const partial = (authorizationServers) =>
      locked({ oauth: true, scopes: ['read'], authorizationServers, complete: false })
    for (const servers of [[], [{ url: 'https://login.example/', tokenEndpoint: null, supportsPkceS256: false }]]) {
      const comparison = compare({ before: locked(oauth()), after: partial(servers) })
      expect(comparison.changes).toEqual([])
      expect(codesOf(comparison)).toContain('CMP-012')
    }
    const moved = compare({ before: locked(oauth()), after: partial([{ url: 'https://other.example' }]) })
    expect(kindsOf(moved)).toEqual(['authorization-server-changed'])
    expect(compare({ before: locked(oauth()), after: report() }).changes).toEqual([])
  })
})

describe('an incomplete list', () => {
  const firstPage = edited(({ snapshot, entries, tool }) => {
    snapshot.coverage.complete.tools = false
    snapshot.coverage.probed = ['search']
    entries.tools = [{ ...tool, description: 'New.' }, { name: 'wind' }]
    entries.x402 = { networks: [], perTool: {} }
    snapshot.categories.supportsX402 = false
  })

  it('removes nothing, but what it holds is compared', () => {
    const comparison = compare({ before: report(), after: firstPage })
    expect(kindsOf(comparison)).toEqual(['description-changed', 'destructive-tool-added'])
    expect(codesOf(comparison)).toEqual(['CMP-005'])
    expect(comparison.diff).toMatchObject({ x402: { toolsRemoved: [] } })
    expect([comparison.diff.x402.changed, comparison.diff.categories.changed]).toEqual([{}, {}])
  })

  it('makes nothing look added', () => {
    expect(kindsOf(compare({ before: firstPage, after: report() }))).toEqual(['tool-removed', 'description-changed'])
  })
})

describe('a tool without a known price', () => {
  it.each([
    ['was not called', { probed: ['search'] }],
    ['gave no clear answer', { inconclusive: [{ name: 'forecast', reason: 'It timed out.' }] }],
  ])('is neither free nor newly paid if it %s', (_why, coverage) => {
    const unknown = ({ snapshot, entries }) => {
      Object.assign(snapshot.coverage, coverage)
      entries.x402.perTool = {}
    }
    for (const { changes, findings } of [compareEdit(unknown), compareEdit(() => {}, unknown)]) {
      expect(changes).toEqual([])
      expect(findings).toMatchObject([{ code: 'CMP-006', message: expect.stringContaining('"forecast"') }])
    }
  })
})

describe('another caller', () => {
  it('may see other tools and prices, but not another payee', () => {
    const comparison = compareEdit(({ snapshot, entries, options }) => {
      snapshot.coverage.credentials = ['header authorization']
      entries.tools.splice(2, 1, { name: 'admin' })
      entries.x402.perTool.search = paymentRequired(evmOffer())
      options[0].payTo = STRANGER
    })
    expect(kindsOf(comparison)).toEqual(['pay-to-changed'])
    expect(codesOf(comparison)).toContain('CMP-007')
  })
})

describe('another revision', () => {
  const speaking =
    (protocol, edit = () => {}) =>
    (handles) => {
      Object.assign(handles.snapshot.protocol, protocol)
      handles.entries.protocolVersion = protocol.versions[0]
      edit(handles)
    }
  const dual = { era: 'dual', versions: ['2026-07-28', '2025-11-25'] }
  const shrink = ({ entries }) => {
    entries.tools.pop()
    entries.capabilities = { tools: {} }
  }

  it('still shows what an upgrade removed', () => {
    const comparison = compareEdit(speaking(dual, shrink))
    expect(kindsOf(comparison)).toEqual(['tool-removed', 'protocol-revision-added'])
    expect(codesOf(comparison)).toContain('CMP-009')
  })

  it('shows an era that was dropped', () => {
    const { changes } = compareEdit(speaking({ era: 'modern', versions: ['2026-07-28'] }), speaking(dual))
    expect(changes).toMatchObject([{ kind: 'protocol-revision-dropped', before: '2025-11-25' }])
  })

  it('is no change when a handshake was lost', () => {
    const lostModern = speaking({ versions: ['2025-11-25'], unconfirmedEra: 'modern' }, shrink)
    const lostLegacy = speaking({ era: 'modern', versions: ['2026-07-28'], unconfirmedEra: 'legacy' })
    for (const lost of [lostModern, lostLegacy]) {
      for (const comparison of [compareEdit(lost, speaking(dual)), compareEdit(speaking(dual), lost)]) {
        expect(comparison.changes).toEqual([])
        expect(codesOf(comparison)).toContain('CMP-008')
      }
    }
  })
})
