import { dig, isObject } from '../base/json/value.ts'
import { jsonOfCapture } from '../base/parse/sse-capture.ts'
import { ARGUMENT_RULES } from '../model/argument-rules.ts'
import { refuse } from '../model/parse-input.ts'
import { toolsOfPythonDump } from '../model/python-dump.ts'
import { findToolList, showsWhatWasSent } from '../model/saved-message.ts'
import { type ComparableSnapshot, comparableFromSnapshot, comparableFromToolList } from './comparable-snapshot.ts'
import { faultOf } from './input.ts'
import { savedJson } from './saved-json.ts'

/** Reads a saved report or a `tools/list` dump. `name` is what a refusal calls it. */
export function comparableFromText(text: string, side: 'before' | 'after', name: string): ComparableSnapshot {
  const captured = jsonOfCapture(text)
  const value = savedJson(captured ?? text, name)
  if (isObject(value) && (value.entries !== undefined || value.formatVersion !== undefined)) {
    const fault = faultOf(side, value)
    return fault ? refuse(fault[0], name, fault[1]) : comparableFromSnapshot(value)
  }
  const list = findToolList(value)
  // Any object with a name and a description looks like one tool, and would make every real one look removed.
  if (list && (!list.single || dig(value, 'inputSchema'))) {
    const undumped = showsWhatWasSent(value, captured !== undefined) ? undefined : toolsOfPythonDump(list.tools)
    return { ...comparableFromToolList(undumped ?? list.tools, list.complete), isPythonDump: undumped !== undefined }
  }
  const message = dig(value, 'error')
    ? 'It holds an error reply, not a list of tools.'
    : 'It is neither a report (from validate --format json) nor a tools/list dump.'
  return refuse(ARGUMENT_RULES.unreadable, name, message)
}
