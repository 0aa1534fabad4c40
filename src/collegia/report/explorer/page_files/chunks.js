// Decodes the data format that chunks.py writes. Columns are decoded on first access.

const promises = new Map();
const chunks = new Map();

/** A variable-length list per row. The items of all rows are concatenated in `columns`. */
export class RaggedArray {
  constructor(lengths, columns) {
    this.columns = columns;
    this.offsets = new Int32Array(lengths.length + 1);
    lengths.forEach((length, row) => (this.offsets[row + 1] = this.offsets[row] + length));
  }

  /** Group `values` by `rows`, whose entries lie in [0, rowCount). */
  static fromPairs(rows, rowCount, values) {
    const lengths = new Int32Array(rowCount);
    for (let item = 0; item < rows.length; item++) lengths[rows[item]]++;
    const value = new Int32Array(rows.length);
    const array = new RaggedArray(lengths, { value });
    const cursors = array.offsets.slice();
    for (let item = 0; item < rows.length; item++) value[cursors[rows[item]]++] = values[item];
    return array;
  }

  getRow(row, column = "value") {
    return this.columns[column].subarray(this.offsets[row], this.offsets[row + 1]);
  }

  getRecords(row) {
    return getRecords(this.columns, this.offsets[row], this.offsets[row + 1]);
  }

  /** Return, for each value in [0, valueCount), the rows whose `column` contains it. */
  buildInvertedIndex(column, valueCount) {
    const rows = new Int32Array(this.offsets.at(-1));
    for (let row = 0; row < this.offsets.length - 1; row++) {
      rows.fill(row, this.offsets[row], this.offsets[row + 1]);
    }
    return RaggedArray.fromPairs(this.columns[column], valueCount, rows);
  }
}

export function getRecord(columns, row) {
  const record = {};
  for (const name in columns) record[name] = columns[name][row];
  return record;
}

export function getRecords(columns, start = 0, end = Object.values(columns)[0]?.length ?? 0) {
  return Array.from({ length: end - start }, (_, index) => getRecord(columns, start + index));
}

/** Invert the byte shuffle, the zigzag and delta encodings, and the fixed-point scale. */
function decodeNumbers({ rows, scale, delta }, bytes) {
  const integers = new Int32Array(rows);
  for (let start = 0, shift = 0; start < bytes.length; start += rows, shift += 8) {
    for (let row = 0; row < rows; row++) integers[row] |= bytes[start + row] << shift;
  }
  for (let row = 0, previous = 0; row < rows; row++) {
    integers[row] = previous = ((integers[row] >>> 1) ^ -(integers[row] & 1)) + (delta ? previous : 0);
  }
  return scale === 1 ? integers : new Float64Array(integers).map((value) => value / scale);
}

function decodeValue(value, body) {
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => decodeValue(item, body));
  if (value.$ === "ragged") return new RaggedArray(decodeValue(value.lengths, body), decodeValue(value.columns, body));
  const getBytes = () => body.subarray(value.from, value.to);
  if (value.$ === "numbers") return decodeNumbers(value, getBytes());
  if (value.$ === "text") return value.rows ? new TextDecoder().decode(getBytes()).split("\0") : [];
  const lazyObject = {};
  for (const [name, field] of Object.entries(value)) {
    Object.defineProperty(lazyObject, name, { enumerable: true, get: memoize(() => decodeValue(field, body)) });
  }
  return lazyObject;
}

async function decompressChunk(name) {
  const binary = atob(document.getElementById(`chunk:${name}`).textContent);
  const compressed = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) compressed[index] = binary.charCodeAt(index);
  const stream = new Response(compressed).body.pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const headerEnd = 4 + new DataView(bytes.buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, headerEnd)));
  chunks.set(name, decodeValue(header, bytes.subarray(headerEnd)));
}

export function loadChunks(...names) {
  for (const name of names) if (!promises.has(name)) promises.set(name, decompressChunk(name));
  return Promise.all(names.map((name) => promises.get(name)));
}

/** Return a chunk that `loadChunks` has loaded. */
export const getChunk = (name) => chunks.get(name);

export const getSummary = () => chunks.get("summary");

export function listChunkNames() {
  return [...document.querySelectorAll('[id^="chunk:"]')].map(({ id }) => id.slice("chunk:".length));
}

/** Cache the results of `compute`. The cache key is the string form of the arguments. */
export function memoize(compute) {
  const cache = new Map();
  return (...args) => {
    const key = args.join("/");
    if (!cache.has(key)) cache.set(key, compute(...args));
    return cache.get(key);
  };
}
