import { spawn } from 'node:child_process'
import { expect } from 'vitest'

/** A command of a page, or a file that the page asks its reader to save. */
export type Step = { file: string; text: string } | { command: string; fails: boolean; prints: string[] }

/**
 * The steps of a page, in order. A command's comment may begin with `fails`, or be `prints TEXT`. A text block that follows a
 * command is a part of what it prints too, in which `…` stands for anything.
 */
export function stepsOf(page: string): Step[] {
  const steps: Step[] = []
  for (const [, before, indent, language, block] of page.matchAll(/(?<=^(.*)\n\n)( *)```(\w+)\n([\s\S]*?)\n *```/gm)) {
    const text = block.replaceAll(new RegExp(`^${indent}`, 'gm'), '')
    const file = /^Save this as `(.+?)`/.exec(before)?.[1]
    const last = steps.at(-1)
    if (file) steps.push({ file, text })
    else if (language === 'text' && last && 'prints' in last) last.prints.push(text)
    else if (language === 'sh') {
      // An indented line goes on with the command above it.
      for (const command of text.split(/\n+(?=\S)/)) {
        const prints = /# prints (.*)/.exec(command)?.slice(1) ?? []
        steps.push({ command, fails: /# fails/.test(command), prints })
      }
    }
  }
  return steps
}

/** Matches what a page shows, with any number for a time. */
export const shownAs = (text: string) =>
  new RegExp(
    text
      .replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')
      .replace(/\d+ ms/g, '\\d+ ms')
      .replaceAll('…', '[^]*'),
  )

const ENDED = /\[ended with (\d+)\]/

/** One bash that takes command after command, as in a terminal, so that variables and background jobs last. */
export function openTerminal(cwd: string, env: NodeJS.ProcessEnv) {
  const bash = spawn('bash', { cwd, env, detached: true })
  let screen = ''
  bash.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text
  })
  bash.stdin.write('exec 2>&1; set -o pipefail\n')
  return {
    /** What has been printed since the last command began. */
    screen: () => screen,
    /** Gives the command's exit code. */
    async type(command: string) {
      screen = ''
      bash.stdin.write(`{ ${command}\n} </dev/null; echo "[ended with $?]"\n`)
      await expect.poll(() => screen, { timeout: 40_000, message: command }).toMatch(ENDED)
      return Number(ENDED.exec(screen)[1])
    },
    close: () => process.kill(-bash.pid),
  }
}
