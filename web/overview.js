// A question's front page.
import { block, button, counted, element, fixed, hint, isolated, number, paged, section, span, worded } from "./dom.js";
import { study, themeOfQuote } from "./data.js";
import { addressWith, themeLink } from "./view.js";
import { textBrowser } from "./texts.js";
import { proseBlocks, quoteItem, selectionHeading, selectionHint, selectionList } from "./quotes.js";
import { describeBase, ranking, tagKey, toneKey, trendTag } from "./themes.js";
import { timeSection } from "./time.js";
import { columnSection, scoredThemes } from "./columns.js";
import { mapSection } from "./map.js";

const TRENDS_SHOWN = 2;
const QUOTES_AT_FIRST = 7;
const ALERTS_AT_FIRST = 6;

// The papers' methods add functions from a scope to a section.
export const extraSections = [];

function newsSection(scope) {
  const { question } = scope;
  const { news } = question;
  if (!news) return null;
  const themes = question.plainThemes.filter((theme) => theme.new);
  const quotes = selectionList(question, news, true);
  const says = quotes || news.written ? "This is what they say that earlier ones did not." : "No new subject stands out, though shares may have moved.";
  const fresh = themes.length > 0 && block("", element("h3", {}, counted(themes.length, "new theme")), hint(describeBase(scope)), ranking(scope, themes));
  return section("news", "What is new", hint(worded(`The latest batch, “${news.batch}”, brought ${counted(news.records, "record")}. ${says}`)), block(fresh && quotes ? "spread" : "", fresh, block("", proseBlocks(question, news), quotes)));
}

const finding = (tag, theme, text) => element("li", {}, block("finding-head", themeLink(theme, "", isolated(theme.name)), " ", tag), element("p", {}, worded(text)));

function columnFinding(scope, column) {
  const { question } = scope;
  const tag = (...words) => element("span", { className: "tag", dir: "ltr" }, ...words);
  if (column.kind === "score") {
    const [worst] = scoredThemes(question, column);
    if (!worst?.differs || worst.pull >= 0) return null;
    return finding(tag("low score"), worst.theme, `It pulls “${column.name}” down the most: a mean of ${fixed(worst.mean, 2)}, against ${fixed(column.overall.mean, 2)} for all.`);
  }
  const [index, value] = column.differences.find(([, , sign]) => sign > 0) ?? [];
  if (index === undefined) return null;
  const [theme, tally] = [question.themes[index], scope.byValue(column)[value]];
  return finding(tag("differs"), theme, `${tally.percent(theme)} (${tally.trace(theme)}) where “${column.name}” is “${column.values[value]}”, against ${scope.whole.percent(theme)} (${number(scope.whole.raw[theme.index])} of ${number(scope.whole.base.raw)}) in all.`);
}

// The surest trend and the surest of another kind, so that two falls do not hide a rise.
function leadingTrends(trends) {
  const isRepeat = (trend) => trend.change === "change of mix" || trends.find(({ change }) => change === trend.change) !== trend;
  return trends.toSorted((a, b) => isRepeat(a) - isRepeat(b)).slice(0, TRENDS_SHOWN);
}

function findingsSection(scope) {
  const { question } = scope;
  if (scope.isNarrowed) return null;
  const trends = question.time?.trends ?? [];
  const more = (at, text) => element("li", {}, element("a", { href: addressWith({ at }) }, text));
  const items = [
    ...leadingTrends(trends).map((trend) => finding(trendTag(trend), question.themes[trend.theme], trend.text)),
    question.time && trends.length === 0 && question.plainThemes.length > 0 && element("li", {}, block("finding-head", "No clear change over time"), element("p", {}, study.notices.noTrend)),
    ...question.columns.slice(0, 2).map((column) => columnFinding(scope, column)),
    trends.length > TRENDS_SHOWN && more("time", `${counted(trends.length - TRENDS_SHOWN, "more change")} over time`),
    question.alerts.length > 0 && more("alerts", `${counted(question.alerts.length, "text")} may report something serious`),
  ].filter(Boolean);
  return items.length > 0 && section("findings", "What stands out", element("ul", {}, items));
}

function themesSection(scope) {
  const { question } = scope;
  const rest = scope.whole.raw[question.rest.index] > 0 ? [question.rest] : [];
  const base = element("p", { className: "hint base" }, describeBase(scope));
  const list = ranking(scope, question.top, ...rest);
  return section("themes", "Themes", question.verdict && element("p", { className: "notice" }, question.verdict), block("above-ranking", base, toneKey(scope)), list, tagKey(list));
}

// A long summary shows a few quotes, of as many themes as it can.
function folded(question, list) {
  const themes = question.quotes.map((quote) => themeOfQuote(question, quote));
  const isRepeat = (index) => Number(themes.indexOf(themes[index]) < index);
  const rest = [...list.children].map((item, index) => [item, index]).sort(([, a], [, b]) => isRepeat(a) - isRepeat(b)).slice(QUOTES_AT_FIRST).map(([item]) => item);
  if (rest.length < 2) return [list];
  for (const item of rest) item.classList.add("folded");
  const unfold = () => {
    for (const item of rest) item.classList.remove("folded");
    more.remove();
    rest[0].querySelector("button").focus({ preventScroll: true });
  };
  const more = button("button more", unfold, `Show the other ${rest.length}`);
  return [list, more];
}

function summarySection(scope) {
  const { question } = scope;
  const selection = selectionList(question, question, true);
  if (!selection && !question.written) return null;
  return section("summary", question.written ? "In brief" : selectionHeading(question), proseBlocks(question, question), selection && [question.written && element("h3", {}, selectionHeading(question)), selectionHint(scope, question), ...folded(question, selection)]);
}

function alertsSection({ question }) {
  if (question.alerts.length === 0) return null;
  const list = element("ul", { className: "quotes alerts" });
  return section("alerts", "Rare but serious", hint(study.notices.alerts), list, paged(list, question.alerts, (alert) => quoteItem(question, alert), ALERTS_AT_FIRST, 30));
}

// All that is worth printing.
export function findingSections(scope) {
  const { question } = scope;
  if (scope.whole.base.raw === 0) return [section("themes", "Themes", element("p", { className: "notice" }, `Nobody answered this question (${question.setAsideReasons}).`))];
  const beside = scope.search ? textsSection(scope) : [findingsSection(scope), summarySection(scope)];
  return [newsSection(scope), block("spread front", themesSection(scope), block("beside", beside)), alertsSection(scope), timeSection(scope), ...question.columns.map((column, index) => columnSection(scope, column, index))];
}

function textsSection(scope) {
  return !study.omitsTexts && section("texts", scope.isNarrowed ? "The texts that match" : "The texts", textBrowser(scope, scope.records, 5));
}

export function overviewPage(scope) {
  if (scope.whole.base.raw === 0) return findingSections(scope);
  return [...findingSections(scope), mapSection(scope), ...extraSections.map((draw) => draw(scope)), !scope.search && textsSection(scope)];
}

// "They speak most of A (24%), B (17%) and C (12%)."
export function lede({ question, whole }) {
  const top = whole.ranked(question.top).filter((theme) => whole.raw[theme.index] > 0).slice(0, 3);
  if (top.length === 0 || question.verdict) return null;
  const named = top.flatMap((theme, rank) => [
    rank === 0 ? "" : rank + 1 === top.length ? " and " : ", ",
    themeLink(theme, "", isolated(theme.name)),
    "\u00a0",
    Object.assign(span("figure", isolated(`(${whole.percent(theme)})`)), { title: whole.trace(theme) }),
  ]);
  return element("p", { className: "lede" }, "They speak most of ", named, ".");
}
