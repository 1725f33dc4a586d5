// Numbers in words, by the formats that Python chose.

const DAY_ZERO = Date.UTC(1899, 11, 30);
const HALF_UP = 1 + 1e-14;
const numberFormats = new Map();

function digits(value, least, most = least, useGrouping = true) {
  const key = `${least} ${most} ${useGrouping}`;
  if (!numberFormats.has(key)) {
    const options = { minimumFractionDigits: least, maximumFractionDigits: most, useGrouping };
    numberFormats.set(key, new Intl.NumberFormat('en-US', options));
  }
  return numberFormats.get(key).format(value * HALF_UP);
}

/** With its time of day, if it has one. */
function dateText(days) {
  const date = new Date(DAY_ZERO + Math.round(days * 86400) * 1000);
  if (Number.isNaN(date.getTime())) return String(days);
  return date.toISOString().slice(0, 19).replace('T00:00:00', '').replace('T', ' ');
}

/** `extra` decimals are shown where the value has them. */
function formatted(value, { kind, decimals, grouped, prefix, isCount }, extra = 0) {
  if (Number.isNaN(value)) return '–';
  if (kind === 'date') return dateText(Math.floor(value));
  if (kind === 'scientific') return value.toExponential(2).toUpperCase();
  const size = Math.abs(value) * (kind === 'rate' ? 100 : 1);
  const isNearEnd = kind === 'rate' && !decimals && (size < 0.5 || (size >= 99.5 && size < 100));
  const least = isCount && Number.isInteger(size) ? 0 : decimals;
  const text = digits(size, least, decimals + Math.max(extra, Number(isNearEnd)), grouped);
  const sign = value < 0 && /[1-9]/.test(text) ? '-' : '';
  return kind === 'rate' ? `${sign}${text}%` : `${sign}${prefix}${text}`;
}

const whole = (count) => digits(count, 0);
const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Never rounds a few to none, or nearly all to all. */
function percent(share) {
  if (share > 0 && share < 0.005) return '<1%';
  return share >= 0.995 && share < 1 - 1e-12 ? '>99%' : `${whole(100 * share)}%`;
}
