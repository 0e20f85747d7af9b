// One theme's own page.
import { block, element, hint, isolated, number, plain, section, span, worded } from "./dom.js";
import { mainThemeOf, study, tonesOf } from "./data.js";
import { addressWith, themeLink } from "./view.js";
import { recordList, textBrowser } from "./texts.js";
import { proseBlocks, quoteItem, selectionHeading, selectionHint, selectionList } from "./quotes.js";
import { TONES, describeBase, hasTones, ranking, tagsOf, toneBar, trendTag } from "./themes.js";
import { chartKey, periodTable, shareChart } from "./time.js";
import { directionsOf, meanText, pullText, signOf } from "./columns.js";

const EXAMPLES = 3;
const VALUES_SHOWN = 8;

const part = (heading, ...children) => block("part", element("h3", {}, heading), ...children);

function toneSplit({ tally }, theme) {
  if (!hasTones(tally, theme)) return null;
  const entries = TONES.map(([name, bits]) => tally.tones[bits][theme.index] > 0 && element("li", {}, span(`swatch ${name}`), element("b", {}, number(tally.tones[bits][theme.index])), name));
  return block("split", toneBar(tally, theme, 1, true), element("ul", { className: "key" }, entries));
}

function themeHead(scope, theme) {
  const { tally, question } = scope;
  const share = element("p", { className: "headline" }, element("strong", {}, tally.percent(theme)), ` ${tally.trace(theme)}${scope.isNarrowed ? " that match" : ""}${scope.inSample ? ", in the sample" : ""}`);
  const name = element("h2", { tabIndex: -1, dir: question.direction }, span("name", isolated(theme.name)), tagsOf(scope, theme));
  return block("theme-head", name, theme.description && element("p", { dir: "auto" }, plain(theme.description)), block("measures", share, toneSplit(scope, theme)));
}

function sides(question, theme) {
  const side = (name, heading) => theme[name] && block(`side ${name}`, element("h4", {}, span(`swatch ${name}`), heading), element("ul", { className: "quotes" }, quoteItem(question, theme[name])));
  if (!theme.positive && !theme.negative) return null;
  return part(theme.divided ? "Opinion is divided" : "By tone", block("sides", side("positive", "Praise or support"), side("negative", "Complaint or opposition")));
}

function summaryParts(scope, theme) {
  const { question } = scope;
  const selection = selectionList(question, theme);
  const why = theme === question.rest ? "These texts mention none of the themes. They count in the base of every share." : scope.whole.raw[theme.index] === 0 ? "No text mentions this theme." : "It has no summary in this report.";
  return [
    proseBlocks(question, theme),
    selection ? part(selectionHeading(theme), selectionHint(scope, theme), selection) : theme.level !== "area" && hint(why),
    sides(question, theme),
    theme.children.length > 0 && part(theme.level === "area" ? "Themes" : "Subthemes", hint(describeBase(scope)), ranking(scope, theme.children)),
  ];
}

function timePart(scope, theme) {
  const { time } = scope.question;
  if (!time) return null;
  const trend = scope.showsAll(time) && theme.trend;
  const verdict = scope.showsAll(time) && theme.level === "theme" ? "No change beyond what chance would explain." : `Its share by ${time.unit}.`;
  return part(["Over time ", trend && trendTag(trend)], hint(trend ? worded(trend.text) : verdict, scope.noteOn(time)), shareChart(scope, theme), chartKey(scope), periodTable(scope, theme));
}

function columnPart(scope, theme, column) {
  const heading = ["By ", isolated(column.name)];
  const score = column.means[theme.index];
  const directionOf = directionsOf(scope, column);
  const values = scope.byValue(column).map((tally, value) => ({ tally, value, direction: directionOf(theme, value) })).filter(({ tally }) => tally.base.raw > 0);
  if (values.length === 0) return null;
  const isCut = column.kind !== "score" && values.length > VALUES_SHOWN;
  const shown = isCut ? values.toSorted((a, b) => Number(b.direction > 0) - Number(a.direction > 0)).slice(0, VALUES_SHOWN) : values;
  const largest = Math.max(...shown.map(({ tally }) => tally.share(theme))) || 1;
  const rows = shown.map(({ tally, value, direction }) => {
    const bar = span("bar");
    bar.style.width = `${(100 * tally.share(theme)) / largest}%`;
    const cells = [element("td", { className: "plotted" }, tally.raw[theme.index] > 0 && bar), element("td", {}, signOf(direction), tally.percent(theme)), element("td", { className: "soft", title: tally.trace(theme) }, `${number(tally.raw[theme.index])} of ${number(tally.base.raw)}`)];
    return element("tr", { className: ["less", "", "more"][direction + 1] }, element("th", { scope: "row" }, isolated(column.values[value])), cells);
  });
  const mean = score && score.mean !== null && `A mean of ${meanText(score)}, against ${meanText({ mean: column.overall.mean })} for all answers${score.differs ? `: it ${pullText(score, "that mean")}` : ""}. `;
  const which = isCut ? `Its share within ${VALUES_SHOWN} of the ${values.length} values.` : "Its share within each value.";
  return part(heading, hint(mean, which, scope.noteOn(column)), element("table", { className: "values" }, element("tbody", {}, rows)));
}

function factParts(scope, theme) {
  const keywords = theme.keywords?.map((keyword) => element("li", {}, isolated(keyword))) ?? [];
  const stability = `${(theme.stability / 100).toFixed(2)} out of 1: how well it is found again when some texts are left out.`;
  return [
    keywords.length > 0 && part("Keywords", element("ul", { className: "keywords", dir: scope.question.direction }, keywords)),
    timePart(scope, theme),
    scope.question.columns.map((column) => columnPart(scope, theme, column)),
    theme.stability !== undefined && part("Stability", hint(stability, theme.weak && ` ${study.notices.weak}`)),
    theme.given && hint("This theme was named by whoever made the report."),
  ];
}

export function themeBody(scope, theme) {
  return [themeHead(scope, theme), block("spread", block("", summaryParts(scope, theme)), block("facts", factParts(scope, theme)))];
}

function toneChoice(scope, theme) {
  if (!hasTones(scope.tally, theme)) return null;
  const choice = (name, label) => element("a", { href: addressWith({ tone: name }), ariaCurrent: String((scope.tone ?? "") === name), id: `tone-${label}` }, label);
  return block("choices", choice("", "all"), choice("negative", "negative"), choice("positive", "positive"));
}

function textSections(scope, theme) {
  const { question } = scope;
  const { fit, text } = question.records;
  const isOwn = (record) => {
    const main = mainThemeOf(question, record);
    return main === theme || main.parent === theme || main === theme.parent;
  };
  const all = scope.records.filter((record) => tonesOf(question, record, theme) >= 0).sort((a, b) => isOwn(b) - isOwn(a) || fit[b] - fit[a]);
  const distinct = [...new Map(all.filter(isOwn).map((record) => [text[record].toLowerCase(), record])).values()];
  const examples = (heading, meaning, records) => part(heading, hint(meaning), recordList(question, records, scope));
  const bit = { positive: 1, negative: 2 }[scope.tone];
  return [
    theme !== question.rest &&
      distinct.length > 3 * EXAMPLES &&
      section("examples", "Typical and borderline texts", block("halves", examples("Typical", "The texts that fit it best.", distinct.slice(0, EXAMPLES)), examples("Borderline", "Those that only just belong.", distinct.slice(-EXAMPLES).reverse()))),
    section("texts", question.records.complete || study.omitsTexts ? "All its texts" : "A sample of its texts", textBrowser(scope, bit ? all.filter((record) => tonesOf(question, record, theme) & bit) : all, 10, toneChoice(scope, theme))),
  ];
}

export function themePage(scope) {
  const { theme } = scope;
  const above = [theme.parent?.parent, theme.parent].filter((other) => other && (other.level !== "area" || other.children.length > 1));
  const trail = element("nav", { className: "trail", ariaLabel: "Back" }, element("a", { href: addressWith({ theme: "", tone: "" }) }, "← All themes"), above.map((other) => [" / ", themeLink(other, "", isolated(other.name))]));
  return [element("section", { id: "theme" }, trail, themeBody(scope, theme)), textSections(scope, theme)];
}
