// A gigabyte of audit log is a million calls. As objects they would take hundreds of megabytes.

type Row = [at: number, number, number, number];
const WIDTH = 4;

/** Rows of four numbers, the first of which is a time. */
export class Rows {
  length = 0;
  private cells = new Float64Array(0);

  push(...row: Row): void {
    if (this.cells.length === this.length * WIDTH) {
      const grown = new Float64Array(Math.max(8, Math.ceil(1.5 * this.length)) * WIDTH);
      grown.set(this.cells);
      this.cells = grown;
    }
    this.cells.set(row, this.length++ * WIDTH);
  }

  /** Events are logged as they end, and files come in any order. */
  *inOrder(): Generator<Row> {
    const cell = (index: number, column: number) => this.cells[index * WIDTH + column] ?? NaN;
    const order = Uint32Array.from({ length: this.length }, (_, index) => index);
    if (order.some((index) => cell(index - 1, 0) > cell(index, 0)))
      order.sort((a, b) => cell(a, 0) - cell(b, 0));
    for (const index of order)
      yield [cell(index, 0), cell(index, 1), cell(index, 2), cell(index, 3)];
  }
}

/** Gives each distinct thing a number that a row can hold. */
export class Numbering<Item> {
  readonly items: Item[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(key: string, create: () => Item): number {
    const known = this.numbers.get(key);
    if (known !== undefined) return known;
    this.numbers.set(key, this.items.length);
    return this.items.push(create()) - 1;
  }

  get(number: number): Item {
    const item = this.items[number];
    if (item === undefined) throw new RangeError(`Nothing has the number ${number}.`);
    return item;
  }
}
