// The data that src/report/page.h describes, with its themes linked to each other.
import { byId } from "./dom.js";

export const study = JSON.parse(byId("data").textContent);

const RIGHT_TO_LEFT = new Set(["ar", "he", "fa", "ur", "yi", "ps"]);

function link(question) {
  question.direction = RIGHT_TO_LEFT.has(question.method.language) ? "rtl" : "ltr";
  question.themeOf = new Map(question.themes.map((theme, index) => [theme.id, Object.assign(theme, { index, children: [] })]));
  for (const theme of question.themes) {
    theme.parent = question.themeOf.get(theme.parentId);
    theme.parent?.children.push(theme);
  }
  question.plainThemes = question.themes.filter((theme) => theme.level === "theme");
  // An area of one theme is that theme.
  question.top = question.themes.filter((theme) => !theme.parent).map((top) => (top.level === "area" && top.children.length === 1 ? top.children[0] : top));
  // It stands for those who mention no theme, and has the last place in a tally.
  question.rest = { id: "unplaced", level: "rest", name: "No theme", index: question.themes.length, children: [], quotes: [] };
  question.themeOf.set(question.rest.id, question.rest);
  question.time = question.filters.find((filter) => filter.kind === "time");
  question.columns = question.filters.filter((filter) => filter.kind !== "time");
  for (const trend of question.time?.trends ?? []) question.themes[trend.theme].trend = trend;
  const { rows } = question;
  rows.starts = new Uint32Array(rows.sizes.length + 1);
  for (let row = 0; row < rows.sizes.length; row++) rows.starts[row + 1] = rows.starts[row] + rows.sizes[row];
}

study.questions.forEach(link);

export const mainThemeOf = (question, record) => question.themes[question.rows.main[question.records.row[record]]] ?? question.rest;

// The theme of the mention that a quote overlaps, or else its record's main one.
export function themeOfQuote(question, { record, at }) {
  const spans = question.records.spans[record];
  for (let index = 0; at && index < spans.length; index += 3) {
    const theme = question.themes[spans[index + 2] >> 2];
    if (spans[index] < at[1] && spans[index + 1] > at[0]) return theme.level === "subtheme" ? theme.parent : theme;
  }
  return mainThemeOf(question, record);
}

// Those who mention a theme have its tones as bits: 1 if positive, 2 if negative. Others have -1.
export function tonesOf(question, record, theme) {
  const { starts, codes } = question.rows;
  const row = question.records.row[record];
  for (let at = starts[row]; at < starts[row + 1]; at++) if (codes[at] >> 2 === theme.index) return codes[at] & 3;
  return theme === question.rest && starts[row] === starts[row + 1] ? 0 : -1;
}
