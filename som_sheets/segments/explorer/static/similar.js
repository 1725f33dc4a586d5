// The rows nearest to one row, on the scales and weights that the map was trained with.

const comparedColumns = data.columns.filter(({ cells }) => cells?.scale || cells?.features);

/** As `Scale.scores`, clipped. A blank counts as the average. */
function scoreOf(value, { centre, spread, knee, weight, limit }) {
  const plain = knee === null ? value : Math.sign(value) * Math.log1p(Math.abs(value) / knee);
  return weight * Math.max(-limit, Math.min(limit, (plain - centre) / spread)) || 0;
}

function addSquaredGaps(squares, { numbers, scale, features, texts, codes }, from) {
  if (numbers) {
    const own = scoreOf(numbers[from], scale);
    for (let row = 0; row < rowCount; row++) squares[row] += (scoreOf(numbers[row], scale) - own) ** 2;
    return;
  }
  const width = features.length / texts.length;
  const gaps = new Float64Array(texts.length);
  features.forEach((feature, at) => {
    gaps[Math.floor(at / width)] += (feature - features[codes[from] * width + (at % width)]) ** 2;
  });
  for (let row = 0; row < rowCount; row++) squares[row] += gaps[codes[row]];
}

function similarRows(from, count) {
  if (!comparedColumns.length) return [];
  const squares = new Float64Array(rowCount);
  for (const { cells } of comparedColumns) addSquaredGaps(squares, cells, from);
  const nearest = [];
  for (let row = 0; row < rowCount; row++) {
    if (row === from || squares[row] >= squares[nearest[count - 1]]) continue;
    nearest.push(row);
    nearest.sort((a, b) => squares[a] - squares[b]).splice(count);
  }
  return nearest;
}
