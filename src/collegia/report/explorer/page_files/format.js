// Formatting of numbers, periods, names and lists.

const INTEGER_FORMAT = new Intl.NumberFormat("en");
const IRREGULAR_PLURALS = { person: "people", community: "communities", match: "matches" };

export const formatInteger = (number) => INTEGER_FORMAT.format(number);

export function formatCount(count, noun) {
  return `${formatInteger(count)} ${count === 1 ? noun : (IRREGULAR_PLURALS[noun] ?? `${noun}s`)}`;
}

export function formatPercent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  const decimals = share > 0 && share < 0.0995 ? 1 : 0;
  return `${Number((100 * share).toFixed(decimals))}%`;
}

export const formatRate = (rate) => `${Number((100 * rate).toPrecision(6))}%`;

export const formatDecimal = (number) => String(Number(number.toPrecision(2)));

export const formatWeight = (weight) => (weight < 10 ? formatDecimal(weight) : Math.round(weight));

export const truncateText = (text, maxLength) => (text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text);

export const formatPeriod = (period) => (period === "all" ? "All years" : period.replace("-", "–"));

export const formatPeriodPhrase = (period) => (period === "all" ? "over all years" : `in ${formatPeriod(period)}`);

export const formatRange = (first, last) => (first === last ? `${first}` : `${first}–${last}`);

/** Insert `separator` between the truthy `items`, which may be elements. */
export function joinItems(items, separator = " · ") {
  return items.filter(Boolean).flatMap((item, index) => (index ? [separator, item] : [item]));
}

/** Return "A, B and C", or "A, B, C and 4 more" if there are over `maxItems`. */
export function formatList(items, maxItems = Infinity) {
  const parts = items.length > maxItems ? [...items.slice(0, maxItems), `${items.length - maxItems} more`] : items;
  return parts.length < 2 ? parts : [joinItems(parts.slice(0, -1), ", "), " and ", parts.at(-1)];
}

/** Split a group name of the form "subject (authors)". `authors` is undefined if absent. */
export function splitGroupName(name) {
  const [, subject, authors] = name.match(/^(.+?) \((.+)\)$/s) ?? [name, name];
  return [subject, authors];
}
