// Figures of a set of units, given as flags: sums of what Python summed for each unit.

const EVERYWHERE = flagsWhere(() => 1);
const LEAST_CONTRAST = 0.2; // standard deviations; the report tints from here too

const complement = (flags) => flags.map((flag) => 1 - flag);

function total(perUnit, flags) {
  let sum = 0;
  for (let unit = 0; unit < unitCount; unit++) if (flags[unit]) sum += perUnit[unit];
  return sum;
}

/** NaN where no row has a value. */
const meanOf = ({ sums, counts }, flags) => total(sums, flags) / total(counts, flags);

const spendShare = (flags) => total(data.spend.sums, flags) / total(data.spend.sums, EVERYWHERE);

const rowsIn = cached((flags) => {
  const rows = new Int32Array(total(hits, flags));
  for (let row = 0, at = 0; row < rowCount; row++) if (flags[winners[row]]) rows[at++] = row;
  return rows;
});

const isMedian = (measure) => measure.statistic === 'median' && Boolean(measure.column.cells);

/** The mean or, where the report uses it, the median. */
function typical(measure, flags) {
  if (!isMedian(measure)) return meanOf(measure, flags);
  const { numbers } = measure.column.cells;
  const rows = rowsIn(flags);
  const values = new Float64Array(total(measure.counts, flags));
  for (let at = 0, kept = 0; at < rows.length; at++) {
    if (!Number.isNaN(numbers[rows[at]])) values[kept++] = numbers[rows[at]];
  }
  const half = values.length >> 1;
  const upper = nthSmallest(values, half) ?? NaN;
  let lower = values.length % 2 ? upper : -Infinity;
  for (let at = 0; at < half; at++) if (values[at] > lower) lower = values[at];
  return lower / 2 + upper / 2;
}

/** Hoare's quickselect, which leaves the smaller values before the nth. */
function nthSmallest(values, n) {
  for (let low = 0, high = values.length - 1; low < high;) {
    const pivot = values[n];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left] < pivot) left++;
      while (values[right] > pivot) right--;
      if (left > right) break;
      const held = values[left];
      values[left++] = values[right];
      values[right--] = held;
    }
    if (right < n) low = left;
    if (n < left) high = right;
  }
  return values[n];
}

/** For each column, the measure in which these units differ most from the rest; strongest first. */
function contrasts(flags) {
  const rest = complement(flags);
  const strongest = data.columns.map((column) => column.measures.map((measure) => {
    const scored = { sums: measure.scores ?? measure.sums, counts: measure.counts };
    const difference = measure.isRepeat ? 0 : meanOf(scored, flags) - meanOf(scored, rest);
    const contrast = difference / (measure.deviation ?? 1) || 0;
    // Of a category's levels, one that the rows have says more than one that they lack.
    const isLacked = contrast < 0 && column.measures.length > 1;
    return { measure, contrast, strength: Math.abs(contrast) * (isLacked ? 0.5 : 1) };
  }).reduce((best, next) => (next.strength > best.strength ? next : best)));
  return strongest.sort((a, b) => Math.abs(b.contrast) - Math.abs(a.contrast));
}
