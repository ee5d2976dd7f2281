/** Variables by name, in nested scopes. A look-up costs the same however many there are. */
export class Scopes<Value> {
  private readonly stacks = new Map<string, Value[]>()
  private readonly declared: string[] = []

  /** A mark of the variables so far, to hand to `forgetSince`. */
  get mark(): number {
    return this.declared.length
  }

  declare(name: string, value: Value): void {
    const stack = this.stacks.get(name) ?? []
    stack.push(value)
    this.stacks.set(name, stack)
    this.declared.push(name)
  }

  /** Changes the innermost variable of that name. False if there is none. */
  assign(name: string, value: Value): boolean {
    const stack = this.stacks.get(name)
    if (!stack?.length) return false
    stack[stack.length - 1] = value
    return true
  }

  get(name: string): Value | undefined {
    return this.stacks.get(name)?.at(-1)
  }

  forgetSince(mark: number): void {
    for (const name of this.declared.splice(mark)) this.stacks.get(name)?.pop()
  }
}
