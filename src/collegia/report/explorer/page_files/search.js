// Word-prefix search that ignores case, diacritics and punctuation.

import { yieldToEventLoop } from "./dom.js";

// Letters without a Unicode decomposition into a base letter and a diacritic.
const TRANSLITERATIONS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", đ: "d", ð: "d", þ: "th", ł: "l", ħ: "h", ı: "i", ς: "σ" };
const TRANSLITERATED_LETTER = new RegExp(`[${Object.keys(TRANSLITERATIONS).join("")}]`, "g");
// Words in these scripts match as substrings, since spaces do not reliably delimit them.
const UNSEGMENTED_SCRIPT = /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;
const BATCH_SIZE = 4000;

function normalizeText(text) {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}'’]/gu, "")
    .replace(TRANSLITERATED_LETTER, (letter) => TRANSLITERATIONS[letter])
    .replace(/[^\p{L}\p{N}\0]+/gu, " ");
}

export const hasWords = (query) => normalizeText(query).trim() !== "";

export const buildSearchIndex = (texts) => (texts.length ? normalizeText(` ${texts.join(" \0 ")} `).split("\0") : []);

/** Like `buildSearchIndex`, but yields to the event loop after every `BATCH_SIZE` texts. */
export async function buildSearchIndexAsync(texts) {
  const index = [];
  for (let start = 0; start < texts.length; start += BATCH_SIZE) {
    if (start) await yieldToEventLoop();
    index.push(...buildSearchIndex(texts.slice(start, start + BATCH_SIZE)));
  }
  return index;
}

/** Return the rows of `index` that match every word of `query`. */
export function findMatchingRows(index, query) {
  const words = normalizeText(query).split(" ").filter(Boolean);
  const substrings = words.map((word) => (UNSEGMENTED_SCRIPT.test(word) ? word : ` ${word}`));
  const isMatch = (text) => substrings.every((substring) => text.includes(substring));
  const rows = [];
  for (let row = 0; row < index.length; row++) if (isMatch(index[row])) rows.push(row);
  return rows;
}
