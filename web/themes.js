// The ranked list of themes, with their shares and tones.
import { block, counted, element, fixed, isolated, joined, number, span, spoken } from "./dom.js";
import { study } from "./data.js";
import { themeLink } from "./view.js";
import { leadOf, writtenLabel } from "./quotes.js";

// In the order of a bar, each with its bits.
export const TONES = [["negative", 2], ["both", 3], ["positive", 1], ["unclear", 0]];
const SIGNS = { rising: "↗", falling: "↘", spike: "↑", new: "+", "change of mix": "≈" };
const DIVIDED = "Both praise and complaint are common.";
const openAreas = new Set();

export const hasTones = (tally, theme) => tally.tones[0][theme.index] < tally.raw[theme.index];

export function trendTag({ change }) {
  const sign = element("span", { ariaHidden: true }, `${SIGNS[change]} `);
  return element("span", { className: change === "change of mix" ? "tag" : "tag trend", dir: "ltr" }, sign, change);
}

export function tagsOf(scope, theme) {
  const tag = (name, title) => element("span", { className: `tag ${name}`, title }, name);
  const trend = !scope.isNarrowed && theme.trend?.change !== "change of mix" && !(theme.new && theme.trend?.change === "new") && theme.trend;
  return [
    theme.hasWrittenName && writtenLabel("written"),
    theme.new && tag("new", "It came with the latest batch."),
    trend && trendTag(trend),
    !scope.isNarrowed && theme.divided && ranksWithTones(scope) && tag("divided", DIVIDED),
    theme.weak && tag("weak", study.notices.weak),
  ].flatMap((node) => (node ? [" ", node] : []));
}

// What the tags in a list mean, since a phone and paper have no tooltips.
export function tagKey(list) {
  const meanings = [["divided", DIVIDED], ["weak", study.notices.weak]].filter(([name]) => list.querySelector(`.tag.${name}`));
  return meanings.length > 0 && element("ul", { className: "key tags" }, meanings.map(([name, meaning]) => element("li", {}, span(`tag ${name}`, name), meaning)));
}

// Where few texts take a side, as in news, the ranking does without tones.
function ranksWithTones({ question, whole }) {
  const sum = (counts) => question.plainThemes.reduce((total, theme) => total + counts[theme.index], 0);
  return sum(whole.tones[0]) < 0.75 * sum(whole.raw);
}

export function toneBar(tally, theme, width, withTones) {
  const bar = span(theme.level === "rest" ? "bar rest" : "bar");
  bar.style.width = `${100 * width}%`;
  const tones = TONES.filter(([, bits]) => tally.tones[bits][theme.index] > 0);
  if (theme.level === "rest" || !withTones) return bar;
  for (const [name, bits] of tones) bar.appendChild(span(name)).style.flexGrow = tally.tones[bits][theme.index];
  bar.classList.add("toned");
  bar.title = tones.map(([name, bits]) => `${number(tally.tones[bits][theme.index])} ${name}`).join(", ");
  return bar;
}

export function toneKey(scope) {
  if (!ranksWithTones(scope)) return null;
  return element("ul", { className: "key" }, TONES.map(([name]) => element("li", {}, span(`swatch ${name}`), name)));
}

function rowParts(scope, theme, largest, lead) {
  const { tally, question } = scope;
  const bar = toneBar(tally, theme, largest > 0 ? tally.weighted[theme.index] / largest : 0, ranksWithTones(scope));
  const weight = question.weighted && span("weight", `w ${fixed(tally.weighted[theme.index], 1)}`);
  return [
    span("title", span("name", isolated(theme.name)), tagsOf(scope, theme)),
    span("track", tally.raw[theme.index] > 0 && bar, bar.title && spoken(bar.title)),
    element("span", { className: "share", title: tally.trace(theme) }, isolated(tally.percent(theme))),
    span("size", span("count", number(tally.raw[theme.index])), weight),
    lead,
  ];
}

// It says why it is smaller than the count of the unplaced.
function restLead({ question, tally, isNarrowed }) {
  const others = isNarrowed || question.noun !== "record" ? 0 : question.unplaced - tally.raw[question.rest.index];
  return span("lead names rest", isolated(`These mention none of the themes.${others > 0 ? ` The other ${number(others)} unplaced ${others === 1 ? "mentions" : "mention"} one in passing.` : ""}`));
}

function themeRow(scope, theme, largest) {
  const lead = theme.level === "rest" ? restLead(scope) : !scope.isNarrowed && leadOf(scope.question, theme);
  const row = element("li", { className: theme.level === "rest" ? "unplaced" : theme.level }, themeLink(theme, "row", rowParts(scope, theme, largest, lead)));
  row.dataset.theme = theme.id;
  return row;
}

function areaRow(scope, area, largest) {
  const themes = scope.tally.ranked(area.children);
  const isMoving = ({ trend }) => !scope.isNarrowed && trend && trend.change !== "change of mix";
  const named = (theme) => span("", isolated(theme.name), isMoving(theme) && [" ", element("b", { title: theme.trend.change }, SIGNS[theme.trend.change])]);
  const names = span("lead names", isolated(counted(themes.length, "theme")), ": ", joined(themes.map(named), " · "));
  const key = `${scope.question.id} ${area.id}`;
  const details = element(
    "details",
    { open: openAreas.has(key), ontoggle: () => (details.open ? openAreas.add(key) : openAreas.delete(key)) },
    element("summary", { className: "row" }, rowParts(scope, area, largest, names)),
    element("ol", { className: "ranking" }, themes.map((theme) => themeRow(scope, theme, largest))),
  );
  const row = element("li", { className: "area" }, details);
  row.dataset.theme = area.id;
  return row;
}

// `last` stays at the end. Under a filter, only what is mentioned has a row, and no quote, which might not match.
export function ranking(scope, themes, ...last) {
  const all = [...scope.tally.ranked(themes), ...last].filter((theme) => !scope.isNarrowed || scope.tally.raw[theme.index] > 0);
  const largest = Math.max(...all.map((theme) => scope.tally.weighted[theme.index]));
  const rows = all.map((theme) => (theme.level === "area" ? areaRow : themeRow)(scope, theme, largest));
  return block("ranked", element("ol", { className: "ranking", dir: scope.question.direction }, rows));
}

export function describeBase({ question, tally, isNarrowed, inSample }) {
  const weight = question.weighted ? ` (weighted ${fixed(tally.base.weighted, 1)})` : "";
  const which = !isNarrowed ? "with an answer" : inSample ? "that match, in the sample" : "that match";
  const mentions = question.plainThemes.reduce((sum, theme) => sum + tally.raw[theme.index], tally.raw[question.rest.index]);
  const overlap = mentions > tally.base.raw ? " One may mention several themes." : "";
  return `${question.weighted ? "Weighted shares" : "Shares"} of the ${counted(tally.base.raw, question.noun)}${weight} ${which}.${overlap}`;
}
