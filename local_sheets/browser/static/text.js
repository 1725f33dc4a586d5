// Lays out and draws a cell's text as Sheets does: wrapped, clipped, or spilt into empty cells.

const PADDING = 3;
const LINE_SPACING = 1.2;
const ACROSS = { LEFT: 0, CENTER: 0.5, RIGHT: 1 };
const DOWN = { TOP: 0, MIDDLE: 0.5, BOTTOM: 1 };

/** `isFree(column)` says whether text may spill into that cell of the same row. */
export function layOutText(context, columns, { text, style, column }, box, isFree) {
  const [x, y, width, height] = box;
  const size = ((style.font_size ?? 10) * 4) / 3;
  const font = `${style.italic ? 'italic ' : ''}${style.bold ? 'bold ' : ''}${size}px Arial, sans-serif`;
  context.font = font;
  const measure = (line) => context.measureText(line).width;
  const room = width - 2 * PADDING;
  const lines = text.split('\n')
    .flatMap((line) => (style.wrap === 'WRAP' ? wrap(line, room, measure) : [line]))
    .map((line) => ({ line, length: measure(line) }));
  for (const entry of lines) entry.x = x + PADDING + (room - entry.length) * ACROSS[style.horizontal];

  const start = Math.min(...lines.map((entry) => entry.x));
  const end = Math.max(...lines.map((entry) => entry.x + entry.length));
  let [left, right] = [x, x + width];
  if (style.overflows) {
    for (let c = column - 1; start < left && c >= 0 && isFree(c); c--) left -= columns.size(c);
    for (let c = column + 1; end > right && c < columns.count && isFree(c); c++) right += columns.size(c);
  }
  const leading = size * LINE_SPACING;
  const spare = height - lines.length * leading;
  const inset = Math.min(2, spare / 2);
  const top = y + (spare > 0 ? inset + (spare - 2 * inset) * DOWN[style.vertical ?? 'BOTTOM'] : 0);
  return {
    font, lines, leading,
    ink: style.ink ?? '#000',
    baseline: top + size * 0.93,
    clip: [left, y, right - left, height],
    spills: right - left > width,
    isCut: start < left || end > right || spare < 0,
  };
}

export function drawText(context, { font, ink, lines, leading, baseline, clip, isCut }) {
  context.font = font;
  context.fillStyle = ink;
  if (isCut) {
    context.save();
    context.beginPath();
    context.rect(...clip);
    context.clip();
  }
  lines.forEach(({ line, x }, index) => context.fillText(line, x, Math.round(baseline + index * leading)));
  if (isCut) context.restore();
}

/** Breaks at spaces and hyphens, and inside a word only if the word alone is too long. */
function wrap(text, room, measure) {
  const lines = [''];
  for (const word of text.split(/(?<=[ -])/)) {
    const tooLong = measure(word.trimEnd()) > room;
    if (tooLong && lines.at(-1)) lines.push('');
    for (const piece of tooLong ? [...word] : [word]) {
      if (lines.at(-1) && measure((lines.at(-1) + piece).trimEnd()) > room) lines.push(piece);
      else lines[lines.length - 1] += piece;
    }
  }
  return lines.map((line) => line.trimEnd());
}
