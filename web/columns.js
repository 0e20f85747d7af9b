// The themes by a compared column: means for a score, shares for a category.
import { block, element, fixed, headRow, hint, isolated, number, paged, scrolling, section, span, spoken, worded } from "./dom.js";
import { study } from "./data.js";
import { themeLink } from "./view.js";

const ROWS_AT_FIRST = 14;
// As in charts.css: a wider table would be cut off, and would shrink every page.
const VALUES_ON_PAPER = 8;

export const meanText = ({ mean, interval }) => fixed(mean, 2) + (interval ? ` (${interval.map((end) => fixed(end, 2)).join(" to ")})` : "");
export const pullText = ({ pull }, what = "it") => `pulls ${what} ${pull < 0 ? "down" : "up"} by ${Math.abs(pull) < 10 ? Number(Math.abs(pull).toPrecision(2)) : number(Math.round(Math.abs(pull)))}`;

// The themes that have a mean: those that pull it down, the strongest first; then the rest by their means.
export function scoredThemes(question, column) {
  const scored = question.plainThemes.map((theme) => ({ theme, ...column.means[theme.index] })).filter(({ mean }) => mean !== null);
  const force = ({ differs, pull }) => (differs ? pull : 0);
  return scored.sort((a, b) => force(a) - force(b) || a.mean - b.mean);
}

function meansTable(question, column) {
  const scored = scoredThemes(question, column);
  const { overall } = column;
  if (scored.length === 0 || overall.mean === null) return null;
  const ends = scored.flatMap(({ mean, interval }) => interval ?? [mean]);
  const [low, high] = [Math.min(overall.mean, ...ends), Math.max(overall.mean, ...ends)];
  const placed = (className, from, to = from) => {
    const along = (value) => (high > low ? (100 * (value - low)) / (high - low) : 50);
    const node = span(className);
    Object.assign(node.style, { left: `${along(from)}%`, right: `${100 - along(to)}%` });
    return node;
  };
  const row = (score) =>
    element(
      "tr",
      { className: !score.differs ? "" : score.pull < 0 ? "down" : "up" },
      element("th", { scope: "row" }, themeLink(score.theme, "", isolated(score.theme.name))),
      element("td", { className: "plotted" }, block("range", placed("all", overall.mean), score.interval && placed("interval", ...score.interval), placed("dot", score.mean))),
      element("td", {}, element("b", {}, fixed(score.mean, 2)), " ", span("soft", meanText(score).replace(/^\S+ ?/u, ""))),
      element("td", { className: "soft" }, number(score.respondents)),
      element("td", { className: "effect" }, score.differs && pullText(score)),
    );
  // Where there are many, both ends come first.
  const half = ROWS_AT_FIRST / 2;
  const order = scored.length > ROWS_AT_FIRST + 4 ? [...scored.slice(0, half + 2), ...scored.slice(2 - half)] : scored;
  const body = element("tbody", {}, order.map(row));
  const showAll = () => {
    body.replaceChildren(...scored.map(row));
    more.hidden = true;
    body.querySelectorAll("a")[half + 2].focus({ preventScroll: true });
  };
  const more = element("button", { type: "button", className: "button more", hidden: order === scored, onclick: showAll }, `Show all ${number(scored.length)} themes`);
  const table = element("table", { className: "means" }, headRow("Theme", "Against the mean of all", "Mean (95% interval)", `${question.noun === "record" ? "Records" : "Respondents"}`, "Effect on the mean of all"), body);
  return [scrolling(`Means of ${column.name}`, table), more];
}

export function directionsOf(scope, column) {
  const directions = new Map(scope.showsAll(column) ? column.differences.map(([theme, value, sign]) => [`${theme} ${value}`, sign]) : []);
  return (theme, value) => directions.get(`${theme.index} ${value}`) ?? 0;
}

export const signOf = (direction) => direction !== 0 && [element("span", { className: "sign", ariaHidden: true }, direction > 0 ? "▲" : "▼"), spoken(direction > 0 ? "more " : "less ")];

function sharesTable(scope, column) {
  const { question } = scope;
  const tallies = scope.byValue(column);
  const directionOf = directionsOf(scope, column);
  const cell = (theme, tally, value) => {
    const direction = directionOf(theme, value);
    const className = ["less", "", "more"][direction + 1];
    return element("td", { className, title: tally.trace(theme) }, tally.base.raw === 0 ? "–" : [signOf(direction), tally.percent(theme), element("small", {}, number(tally.raw[theme.index]))]);
  };
  const row = (theme) => element("tr", {}, element("th", { scope: "row" }, themeLink(theme, "", isolated(theme.name))), tallies.map((tally, value) => cell(theme, tally, value)));
  const heads = column.values.map((value, index) => [isolated(value), element("small", {}, `of ${number(tallies[index].base.raw)}`)]);
  const body = element("tbody", {});
  const differs = (theme) => Number(tallies.some((_, value) => directionOf(theme, value) !== 0));
  const more = paged(body, scope.tally.ranked(question.plainThemes).sort((a, b) => differs(b) - differs(a)), row, ROWS_AT_FIRST, 4 * ROWS_AT_FIRST);
  const table = scrolling(`Shares by ${column.name}`, element("table", { className: "shares" }, headRow("Theme", ...heads), body));
  const sideways = element("p", { className: "hint sideways", hidden: true }, `Scroll sideways for all ${number(heads.length)} values →`);
  new ResizeObserver(() => requestAnimationFrame(() => (sideways.hidden = table.scrollWidth <= table.clientWidth))).observe(table);
  const cut = heads.length > VALUES_ON_PAPER && element("p", { className: "hint on-paper" }, `The first ${VALUES_ON_PAPER} of ${number(heads.length)} values. The report on screen has them all.`);
  return [sideways, table, cut, more];
}

function explainColumn(scope, column) {
  if (column.kind === "score") {
    if (column.overall.mean === null) return "";
    const verdict = column.means.some(({ differs }) => differs) ? "A coloured dot differs from the other answers by more than chance would explain." : study.notices.noDifference;
    return `The mean of all is ${meanText(column.overall)}, the upright line. ${verdict}${scope.isNarrowed ? " All answers are counted here, whatever the filter." : ""}`;
  }
  const verdict = column.differences.length > 0 ? " ▲ and ▼ mark more and less than the other values have, beyond chance." : ` ${study.notices.noDifference}`;
  return `The share of each value’s ${scope.question.noun}s that mention a theme, with their number.${scope.showsAll(column) ? verdict : ""}${scope.noteOn(column)}`;
}

export function columnSection(scope, column, index) {
  if (scope.question.plainThemes.length === 0) return null;
  const table = column.values.length > 0 && (column.kind === "score" ? meansTable(scope.question, column) : sharesTable(scope, column));
  return section(`column-${index + 1}`, ["By ", isolated(column.name)], hint(explainColumn(scope, column)), table, element("p", { className: "hint reading" }, worded(column.reading)));
}
