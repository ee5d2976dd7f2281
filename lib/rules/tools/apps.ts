import { describeType, dig, isObject, objectOf } from '../../base/json/value.ts'
import { folded } from '../../base/spelling.ts'
import { quote } from '../../base/text.ts'
import { APPS_SPEC, FLAT_VIEW_KEY, isViewUri } from '../../model/mcp-apps.ts'
import { defineRules } from '../../model/rule.ts'
import type { ToolSubject } from './subject.ts'

const UI = ['_meta', 'ui']
const TOOL_KEYS = ['resourceUri', 'visibility']
const VIEW_KEYS = ['csp', 'permissions', 'domain', 'prefersBorder']
const AUDIENCES: unknown[] = ['model', 'app']

export const APP_RULES = defineRules(
  { family: 'tool', source: APPS_SPEC, severity: 'warning' },
  {
    appResourceUri: {
      code: 'tool/app-resource-uri',
      severity: 'error',
      title: "The URI of an MCP App's view does not start with ui://",
      fix: 'Serve the view as a resource under a ui:// URI, and name that.',
      *check({ tool }: ToolSubject) {
        for (const path of [
          [...UI, 'resourceUri'],
          ['_meta', FLAT_VIEW_KEY],
        ]) {
          const uri = dig(tool, ...path)
          if (uri === undefined || uri === null || isViewUri(uri)) continue
          yield {
            path,
            message: `The view's URI is ${quote(uri)}, but it must start with ui://, so hosts show no app.`,
          }
        }
      },
    },
    appVisibility: {
      code: 'tool/app-visibility',
      title: '_meta.ui.visibility is not a list of "model" and "app"',
      fix: 'Use ["model"], ["app"] or both, or leave it out.',
      *check({ tool }: ToolSubject) {
        const path = [...UI, 'visibility']
        const visibility = dig(tool, ...path)
        if (visibility === undefined) return
        if (Array.isArray(visibility) && visibility.length > 0 && visibility.every((one) => AUDIENCES.includes(one)))
          return
        yield {
          path,
          message: `_meta.ui.visibility is ${quote(visibility)}, so hosts may hide the tool from the model, the app or both.`,
        }
      },
    },
    appMeta: {
      code: 'tool/app-meta',
      title: "A tool's _meta.ui holds something that hosts do not read there",
      fix: "Keep resourceUri and visibility on the tool. Put the rest in _meta.ui of the view's contents.",
      *check({ tool }: ToolSubject) {
        const ui = dig(tool, ...UI)
        if (ui !== undefined && !isObject(ui)) {
          const message = `_meta.ui is ${describeType(ui)}, but hosts of MCP Apps expect an object.`
          yield { path: UI, message, fix: 'Write "ui": { "resourceUri": "ui://..." }, or leave it out.' }
        }
        for (const key of Object.keys(objectOf(ui))) {
          const path = [...UI, key]
          const meant = TOOL_KEYS.find((known) => known !== key && folded(known) === folded(key))
          if (meant)
            yield {
              path,
              message: `Hosts do not read ${quote(key)} in _meta.ui.`,
              fix: `Rename it to ${quote(meant)}.`,
            }
          else if (VIEW_KEYS.includes(key))
            yield {
              path,
              message: `_meta.ui.${key} is on the tool, but hosts read it only on the view, so it has no effect.`,
            }
        }
      },
    },
    appFlatKey: {
      code: 'tool/app-flat-key',
      title: 'A view is named only by the deprecated key "ui/resourceUri", or by two keys that differ',
      fix: 'Name the view in _meta.ui.resourceUri. Keep the flat key only as a copy for old hosts.',
      *check({ tool }: ToolSubject) {
        const path = ['_meta', FLAT_VIEW_KEY]
        const [flat, nested] = [dig(tool, ...path), dig(tool, ...UI, 'resourceUri')]
        if (!isViewUri(flat) || flat === nested) return
        const message = nested
          ? `${quote(FLAT_VIEW_KEY)} and ui.resourceUri differ, so old and new hosts show different views.`
          : `${quote(FLAT_VIEW_KEY)} is deprecated, so hosts that read only ui.resourceUri show no app.`
        yield { path, message }
      },
    },
  },
)
