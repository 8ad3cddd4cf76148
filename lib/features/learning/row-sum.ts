const BATCH = 1024;
const starts = new Int32Array(BATCH);
const factors = new Float64Array(BATCH);

/**
 * A weighted sum of rows of a matrix, where nearly all of the learner's time goes. Rows are added four at a time, which
 * lets the processor fetch them together. The scratch space is shared, so finish one sum before starting the next.
 */
export class RowSum {
  private readonly matrix: Float32Array;
  private readonly sum: Float64Array;
  private waiting = 0;

  constructor(matrix: Float32Array, width: number) {
    this.matrix = matrix;
    this.sum = new Float64Array(width);
  }

  add(rowStart: number, factor: number): void {
    starts[this.waiting] = rowStart;
    factors[this.waiting] = factor;
    if (++this.waiting === BATCH) this.total();
  }

  total(): Float64Array {
    const { matrix, sum, waiting } = this;
    factors.fill(0, waiting, waiting + 3);
    starts.fill(0, waiting, waiting + 3);
    for (let at = 0; at < waiting; at += 4) {
      const a = starts[at] ?? 0;
      const b = starts[at + 1] ?? 0;
      const c = starts[at + 2] ?? 0;
      const d = starts[at + 3] ?? 0;
      const ofA = factors[at] ?? 0;
      const ofB = factors[at + 1] ?? 0;
      const ofC = factors[at + 2] ?? 0;
      const ofD = factors[at + 3] ?? 0;
      for (let column = 0; column < sum.length; column++) {
        sum[column] =
          (sum[column] ?? 0) +
          (ofA * (matrix[a + column] ?? 0) + ofB * (matrix[b + column] ?? 0)) +
          (ofC * (matrix[c + column] ?? 0) + ofD * (matrix[d + column] ?? 0));
      }
    }
    this.waiting = 0;
    return sum;
  }
}
