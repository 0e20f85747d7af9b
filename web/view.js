// What is being looked at. It lives in the address, so that a link or the back button brings it back.
import { element } from "./dom.js";
import { study } from "./data.js";

export const parameters = () => new URLSearchParams(location.hash.replace(/^#\/?/u, ""));
export const keyOf = (column) => `by.${column.name}`;

function chosenRanges(question, given) {
  const ranges = new Map();
  const { time } = question;
  const [from, to] = ["from", "to"].map((key) => time?.values.indexOf(given.get(key)) ?? -1);
  if (from >= 0 || to >= 0) {
    const first = Math.max(from, 0);
    ranges.set(time, [first, !question.rows.complete ? first : to >= 0 ? to : time.values.length - 1]);
  }
  for (const column of question.columns) {
    const value = column.values.indexOf(given.get(keyOf(column)));
    if (value >= 0) ranges.set(column, [value, value]);
  }
  // Without a row for each answer, only single values have exact counts.
  return question.rows.complete ? ranges : new Map([...ranges].slice(0, 1));
}

export function readView(given = parameters()) {
  const question = study.questions.find(({ id }) => id === given.get("question")) ?? study.questions[0];
  return {
    question,
    theme: question.themeOf.get(given.get("theme")),
    search: study.omitsTexts ? "" : (given.get("search") ?? "").trim(),
    ranges: chosenRanges(question, given),
    tone: given.get("tone"),
    at: given.get("at"),
  };
}

// The present address with these changes; an empty value removes its key.
export function addressWith(changes) {
  const next = parameters();
  for (const [key, value] of Object.entries({ at: "", ...changes })) {
    if (value) next.set(key, value);
    else next.delete(key);
  }
  return `#/${next}`;
}

export const withoutFilters = (question) => Object.fromEntries(["from", "to", ...question.columns.map(keyOf)].map((key) => [key, ""]));

export function go(changes, { replace = false } = {}) {
  if (replace) location.replace(addressWith(changes));
  else location.hash = addressWith(changes);
}

export const themeLink = (theme, className, ...children) => element("a", { className, href: addressWith({ theme: theme.id, tone: "" }) }, ...children);
