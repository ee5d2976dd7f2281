import type { Finding } from '../../../lib/model/finding.ts'
import { TONE_OF } from '../tones.ts'

export interface Editor {
  /** Colours the numbers of the lines that have a finding. The findings come worst first. */
  mark(findings: readonly Finding[]): void
  /** Selects from this place to the end of its line, and scrolls there. */
  jumpTo(line: number, column: number): void
}

/** The offset at which a line starts, and the line itself, or the last one if there are fewer. */
function seekLine(text: string, wanted: number): { offset: number; line: number } {
  let [offset, line] = [0, 1]
  for (let end = text.indexOf('\n'); end >= 0 && line < wanted; end = text.indexOf('\n', offset)) {
    offset = end + 1
    line++
  }
  return { offset, line }
}

/** Line numbers for a text area that does not wrap. Only those in view exist, so a long text costs no more. */
export function createEditor(area: HTMLTextAreaElement, gutter: HTMLElement): Editor {
  let tones = new Map<number | undefined, string>()
  let frame = 0
  const lineHeight = (): number => Number.parseFloat(getComputedStyle(area).lineHeight)

  function drawGutter(): void {
    const height = lineHeight()
    const first = Math.floor(area.scrollTop / height) + 1
    const last = seekLine(area.value, first + Math.ceil(area.clientHeight / height)).line
    const numbers = document.createElement('div')
    numbers.style.translate = `0 ${-(area.scrollTop % height)}px`
    for (let line = first; line <= last; line++) {
      numbers.append(
        Object.assign(document.createElement('div'), { textContent: line, className: tones.get(line) ?? '' }),
      )
    }
    gutter.replaceChildren(numbers)
  }

  function characterWidth(): number {
    const context = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D
    context.font = getComputedStyle(area).font
    return context.measureText('0').width
  }

  // Inserting text can fire an event for each of its lines, and each drawing forces a layout.
  function drawSoon(): void {
    cancelAnimationFrame(frame)
    frame = requestAnimationFrame(drawGutter)
  }

  for (const event of ['scroll', 'input']) area.addEventListener(event, drawSoon)
  new ResizeObserver(drawSoon).observe(area)

  return {
    mark(findings) {
      tones = new Map(findings.toReversed().map(({ line, severity }) => [line, TONE_OF[severity]]))
      drawSoon()
    },
    jumpTo(line, column) {
      const { offset } = seekLine(area.value, line)
      const end = area.value.indexOf('\n', offset)
      area.focus()
      area.setSelectionRange(offset + column - 1, end < 0 ? area.value.length : end)
      area.scrollTop = (line - 0.5) * lineHeight() - area.clientHeight / 2
      const left = (column - 1) * characterWidth()
      area.scrollLeft = left > area.clientWidth * 0.7 ? left - area.clientWidth / 4 : 0
      area.scrollIntoView({ block: 'nearest' })
    },
  }
}
