// Shares over time.
import { block, counted, element, headRow, hint, isolated, number, paged, scrolling, section, span, worded } from "./dom.js";
import { study } from "./data.js";
import { themeLink } from "./view.js";
import { trendTag } from "./themes.js";

// The share of so few says little, so it does not set a chart's scale.
const FEW = 10;
const CHARTS_AT_FIRST = 8;

function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 1.5, 2, 3, 4, 5, 6, 8, 10].find((step) => step * power >= value * (1 - 1e-9));
}

// Each column is { value, title, isThin }.
function columnChart(time, columns, { label, unit, least }) {
  const solid = columns.filter((column) => !column.isThin);
  const top = roundUp(Math.max(least, ...(solid.some(({ value }) => value > 0) ? solid : columns).map(({ value }) => value)));
  const drawn = columns.map(({ value, title, isThin }, period) => {
    const fill = span(`fill${time.partial[period] ? " partial" : ""}${isThin ? " thin" : ""}${value > top ? " cut" : ""}`);
    fill.style.height = `${(100 * Math.min(value, top)) / top}%`;
    return element("span", { className: "column", title: `${time.values[period]}${time.partial[period] ? " (partial)" : ""}: ${title}` }, value > 0 && fill);
  });
  const ends = [...new Set([time.values[0], time.values.at(-1)])].map((text) => span("", text));
  return element("div", { className: "chart", role: "img", ariaLabel: label }, span("top", number(top) + unit), block("columns", drawn), block("axis", ends));
}

export function shareChart(scope, theme) {
  const { time } = scope.question;
  const columns = scope.byValue(time).map((tally) => ({
    value: 100 * tally.share(theme),
    title: `${tally.percent(theme)}, ${tally.trace(theme)}`,
    isThin: tally.base.raw < FEW,
  }));
  return columnChart(time, columns, { label: `Its share by ${time.unit}`, unit: "%", least: 1 });
}

export function chartKey(scope) {
  const { time } = scope.question;
  const entries = [
    time.partial.includes(true) && ["partial", `a partial ${time.unit}`],
    scope.byValue(time).some(({ base }) => base.raw > 0 && base.raw < FEW) && ["thin", `fewer than ${FEW} answers`],
  ].filter(Boolean);
  return entries.length > 0 && element("ul", { className: "key" }, entries.map(([name, meaning]) => element("li", {}, span(`swatch fill ${name}`), meaning)));
}

export function periodTable(scope, theme) {
  const { time } = scope.question;
  const rows = scope.byValue(time).map((tally, period) =>
    element("tr", {}, element("th", { scope: "row" }, time.values[period], time.partial[period] && " (partial)"), element("td", {}, tally.base.raw > 0 ? tally.percent(theme) : "–"), element("td", {}, tally.trace(theme))),
  );
  const table = element("table", {}, headRow("Period", "Share", "Mentioned by"), element("tbody", {}, rows));
  return element("details", { className: "figures" }, element("summary", {}, "The figures"), scrolling("The figures by period", table));
}

function volumeCard(scope) {
  const { time, noun } = scope.question;
  const columns = scope.byValue(time).map(({ base }) => ({ value: base.raw, title: counted(base.raw, noun) }));
  const chart = columnChart(time, columns, { label: `The number of ${noun}s by ${time.unit}`, unit: "", least: 2 });
  return element("li", { className: "volume" }, element("h3", {}, `All ${noun}s`), chart, hint("Shares are of these, so more answers alone make no trend."));
}

export function timeSection(scope) {
  const { question, tally } = scope;
  const { time } = question;
  if (!time || question.plainThemes.length === 0) return null;
  const isTested = scope.showsAll(time);
  const flagged = isTested ? time.trends.map(({ theme }) => question.themes[theme]) : [];
  const themes = [...new Set([...flagged, ...tally.ranked(question.plainThemes)])];
  const card = (theme) => {
    if (!theme) return volumeCard(scope);
    const trend = isTested && theme.trend;
    const heading = element("h3", {}, themeLink(theme, "", isolated(theme.name)), trend && [" ", trendTag(trend)]);
    return element("li", { className: trend && trend.change !== "change of mix" ? "flagged" : "" }, heading, shareChart(scope, theme), trend && hint(worded(trend.text)));
  };
  const list = element("ul", { className: "multiples" });
  const verdict = isTested && flagged.length === 0 ? ` ${study.notices.noTrend}` : "";
  const more = paged(list, [null, ...themes], card, CHARTS_AT_FIRST, 3 * CHARTS_AT_FIRST);
  return section("time", "Over time", hint(`Each theme’s share, on a scale of its own. ${time.reading}${verdict}${scope.noteOn(time)}`), chartKey(scope), list, more);
}
