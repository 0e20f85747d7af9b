// Whole texts: lists of them, the window that shows a source, and the download.
import { block, button, byId, counted, element, isolated, joined, paged, plain, present } from "./dom.js";
import { mainThemeOf, study } from "./data.js";
import { searchTerms } from "./counts.js";

const TEXTS_AT_ONCE = 20;
const LONG_TEXT = 700;
const MARK_CLASSES = ["", "positive", "negative"];

export const metaLine = (tag, parts) => element(tag, { className: "meta" }, joined(present(parts).map(isolated), " · "));

export function describeRecord(question, record, withTheme = true) {
  const { id, columns } = question.records;
  const theme = mainThemeOf(question, record);
  const cells = columns.map(({ name, cells: all }) => all[record] && `${name}: ${all[record]}`);
  return metaLine("p", [`Record ${id[record]}`, withTheme && (theme === question.rest ? "Unplaced" : theme.name), cells]);
}

// `spans` are [start, end, class], in order. One that overlaps an earlier one is left out.
export function markedText(text, spans) {
  const parts = [];
  let at = 0;
  for (const [start, end, className = ""] of spans) {
    if (start < at) continue;
    const mark = element("mark", { className, title: className }, plain(text.slice(start, end)));
    parts.push(plain(text.slice(at, start)), mark);
    at = end;
  }
  return element("p", { className: "text", dir: "auto" }, parts, plain(text.slice(at)));
}

// Where a text mentions a theme or anything under it.
function mentionSpans(question, record, theme) {
  const flat = question.records.spans[record];
  const spans = [];
  for (let at = 0; at < flat.length; at += 3) {
    const own = question.themes[flat[at + 2] >> 2];
    if ([own, own.parent, own.parent?.parent].includes(theme)) spans.push([flat[at], flat[at + 1], MARK_CLASSES[flat[at + 2] & 3]]);
  }
  return spans;
}

function searchSpans(text, search) {
  const terms = searchTerms(search).map((term) => term.replace(/[$()*+./?[\\\]^{|}]/gu, "\\$&"));
  return [...text.matchAll(new RegExp(terms.join("|"), "giu"))].slice(0, 50).map((match) => [match.index, match.index + match[0].length]);
}

// A long text starts near its first mark, and opens on request.
function foldedText(text, spans) {
  if (text.length <= LONG_TEXT) return markedText(text, spans);
  const boundary = (at) => (/[\udc00-\udfff]/u.test(text[at] ?? "") ? at + 1 : at);
  const first = spans[0]?.[0] ?? 0;
  const start = first < LONG_TEXT / 2 ? 0 : boundary(first - 120);
  const end = Math.min(text.length, boundary(start + LONG_TEXT - 200));
  const inside = spans.filter(([from]) => from < end).map(([from, to, className]) => [from - start, to - start, className]);
  const part = markedText(text.slice(start, end), inside);
  const open = () => {
    const whole = Object.assign(markedText(text, spans), { tabIndex: -1 });
    part.replaceWith(whole);
    whole.focus({ preventScroll: true });
  };
  part.prepend(start > 0 ? "… " : "");
  part.append(end < text.length ? "… " : " ", button("link", open, "Read all"));
  return part;
}

// It marks what was searched for, or else the mentions of `theme`.
export function recordItem(question, record, { theme, search } = {}) {
  const text = question.records.text[record];
  const spans = search ? searchSpans(text, search) : theme ? mentionSpans(question, record, theme) : [];
  return element("li", { dir: question.direction }, text && foldedText(text, spans), describeRecord(question, record, mainThemeOf(question, record) !== theme));
}

export function recordList(question, records, marks, first = TEXTS_AT_ONCE) {
  const list = element("ul", { className: "records" });
  return [list, paged(list, records, (record) => recordItem(question, record, marks), first, TEXTS_AT_ONCE)];
}

export function showWindow(heading, ...children) {
  byId("source-heading").textContent = heading;
  byId("source-body").replaceChildren(...present(children));
  if (!byId("source").open) byId("source").showModal();
  byId("source").scrollTop = 0;
}

// As in documents.csv, a cell that a spreadsheet would compute gets an apostrophe before it.
function csvCell(cell) {
  const isFormula = /^\s*[=+\-@＝＋－＠]/u.test(cell) && !/^\s*[+-]?[\d.,]*\s*$/u.test(cell);
  return `"${isFormula ? "'" : ""}${cell.replaceAll('"', '""')}"`;
}

function download(question, records) {
  const { id, text, columns } = question.records;
  const rows = records.map((record) => {
    const theme = mainThemeOf(question, record);
    return [id[record], ...(theme === question.rest ? ["", ""] : [theme.id, theme.name]), text[record], ...columns.map(({ cells }) => cells[record])];
  });
  const lines = [["id", "theme_id", "theme", "text", ...columns.map(({ name }) => name)], ...rows].map((row) => `${row.map(csvCell).join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  element("a", { href, download: question.records.complete ? "texts.csv" : "texts-sample.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A count, a download and the texts.
export function textBrowser(scope, records, first, ...controls) {
  if (study.omitsTexts) return element("p", { className: "hint" }, "This report holds no texts but the quotes.");
  const { question } = scope;
  const count = element("p", { className: "hint found" }, counted(records.length, "text"), !question.records.complete && " in the sample");
  const save = records.length > 0 && button("button download", () => download(question, records), "Download as CSV");
  return [block("bar-of-controls", count, controls, save), recordList(question, records, scope, first)];
}
