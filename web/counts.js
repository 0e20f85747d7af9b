// Counts under a search and filters, by the rules of src/analysis/tally.cpp: each respondent once for a theme.
import { counted, fixed, number, percent } from "./dom.js";

class Tally {
  constructor(question) {
    this.question = question;
    this.base = { raw: 0, weighted: 0 };
    const list = () => new Float64Array(question.themes.length + 1);
    Object.assign(this, { raw: list(), weighted: list(), tones: [list(), list(), list(), list()] });
  }

  static from(question, flat) {
    const tally = new Tally(question);
    [tally.base.raw, tally.base.weighted, tally.raw[question.rest.index], tally.weighted[question.rest.index]] = flat;
    for (let at = 4; at < flat.length; at += 6) {
      const [theme, raw, weighted, ...sides] = flat.slice(at, at + 6);
      [tally.raw[theme], tally.weighted[theme]] = [raw, weighted];
      for (const [tone, count] of [raw - sides[0] - sides[1] - sides[2], ...sides].entries()) tally.tones[tone][theme] = count;
    }
    return tally;
  }

  addRespondent(codes, start, end, weight) {
    this.base.raw++;
    this.base.weighted += weight;
    if (start === end) this.addCode(4 * this.question.rest.index, weight);
    for (let at = start; at < end; at++) this.addCode(codes[at], weight);
  }

  addCode(code, weight) {
    this.raw[code >> 2]++;
    this.weighted[code >> 2] += weight;
    this.tones[code & 3][code >> 2]++;
  }

  share(theme) {
    return this.base.weighted > 0 ? this.weighted[theme.index] / this.base.weighted : 0;
  }

  percent(theme) {
    return percent(this.weighted[theme.index], this.base.weighted);
  }

  // "412 of 1,716 records", and the weights if there are any.
  trace(theme) {
    const weights = this.question.weighted ? `; weighted ${fixed(this.weighted[theme.index], 1)} of ${fixed(this.base.weighted, 1)}` : "";
    return `${number(this.raw[theme.index])} of ${counted(this.base.raw, this.question.noun)}${weights}`;
  }

  ranked(themes) {
    return themes.toSorted((a, b) => this.weighted[b.index] - this.weighted[a.index]);
  }
}

// `groupOf` gives a row's group, or -1. A respondent's rows follow each other.
function tallyRows(question, groups, groupOf) {
  const { starts, codes, repeats, weights, sizes } = question.rows;
  const tallies = Array.from({ length: groups }, () => new Tally(question));
  const gathered = new Map();
  for (let row = 0; row < sizes.length; row++) {
    const group = groupOf(row);
    const weight = weights[row] ?? 1;
    if (!repeats[row] && !repeats[row + 1]) {
      if (group >= 0) tallies[group].addRespondent(codes, starts[row], starts[row + 1], weight);
      continue;
    }
    if (group >= 0) {
      const byTheme = gathered.get(group) ?? gathered.set(group, new Map()).get(group);
      for (let at = starts[row]; at < starts[row + 1]; at++) byTheme.set(codes[at] >> 2, byTheme.get(codes[at] >> 2) | codes[at]);
    }
    if (repeats[row + 1]) continue;
    for (const [own, byTheme] of gathered) tallies[own].addRespondent([...byTheme.values()], 0, byTheme.size, weight);
    gathered.clear();
  }
  return tallies;
}

const searchable = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]/gu, "").replaceAll("’", "'").toLowerCase();

// Words, and phrases in quotation marks.
export const searchTerms = (search) => [...search.matchAll(/["“]([^"”]+)["”]|\S+/gu)].map((match) => match[1] ?? match[0]);

function findRows(question, search) {
  const { records } = question;
  records.searchable ??= records.text.map(searchable);
  const terms = searchTerms(search).map(searchable);
  const found = new Uint8Array(question.rows.sizes.length);
  for (const [record, text] of records.searchable.entries()) {
    if (terms.every((term) => text.includes(term))) found[records.row[record]] = 1;
  }
  return found;
}

// A view, with the answers that it chooses.
export class Scope {
  #found;
  #byValue = new Map();

  constructor(view) {
    Object.assign(this, view);
    const { question, search, ranges } = view;
    this.#found = search ? findRows(question, search) : null;
    this.isNarrowed = Boolean(search) || ranges.size > 0;
    this.inSample = Boolean(search) && !question.records.complete;
    this.chooses = this.#chooser();
    this.whole = Tally.from(question, question.tally);
    if (!this.isNarrowed) {
      this.tally = this.whole;
    } else if (search || question.rows.complete) {
      [this.tally] = tallyRows(question, 1, (row) => (this.chooses(row) ? 0 : -1));
    } else {
      const [[filter, [value]]] = ranges;
      this.tally = Tally.from(question, filter.tallies[value]);
    }
  }

  #chooser(except) {
    const tests = [...this.ranges].filter(([filter]) => filter !== except);
    const found = this.#found;
    return (row) => (!found || found[row] === 1) && tests.every(([{ ofRow }, [first, last]]) => ofRow[row] >= first && ofRow[row] <= last);
  }

  // A tally for each of a filter's values, under the other filters if they can be combined.
  byValue(filter) {
    if (!this.#byValue.has(filter)) {
      const chooses = this.#chooser(filter);
      const tallies =
        this.search || this.question.rows.complete
          ? tallyRows(this.question, filter.values.length, (row) => (chooses(row) ? filter.ofRow[row] : -1))
          : filter.tallies.map((flat) => Tally.from(this.question, flat));
      this.#byValue.set(filter, tallies);
    }
    return this.#byValue.get(filter);
  }

  // Whether `byValue` counts every answer, as the tests did.
  showsAll(filter) {
    return !this.search && (!this.question.rows.complete || [...this.ranges.keys()].every((other) => other === filter));
  }

  // What the reader must know of `byValue`.
  noteOn(filter) {
    if (this.showsAll(filter)) return this.isNarrowed ? " All answers are counted here, whatever the filter." : "";
    return ` Only the answers that you chose are counted${this.inSample ? ", in the sample" : ""}; the tests are for all answers, and are not shown.`;
  }

  // The listed records that it chooses, in the order of the rows.
  get records() {
    const { row } = this.question.records;
    return [...row.keys()].filter((record) => this.chooses(row[record])).sort((a, b) => row[a] - row[b]);
  }
}
