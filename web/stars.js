// D2CS's star graph: each summary is a hub, with its texts around it. It is part of a report only if D2CS ran.
import { button, element, headRow, hint, isolated, number, plain, scrolling, section, shape, span } from "./dom.js";
import { recordList, showWindow } from "./texts.js";
import { proseBlocks, selectionList } from "./quotes.js";
import { extraSections } from "./overview.js";

const OUTCOMES = { pass: "fits better than an outsider", fail: "does not", unjudged: "not judged" };
const STOPS = {
  unchanged: "A further round changed nothing.",
  "not improved": "The last round did not raise the strict success rate.",
  "last round": "No more rounds were allowed.",
  "nothing judged": "No text could be judged.",
};

const outcomeOf = (ray) => (ray.own === undefined ? "unjudged" : ray.own > ray.other ? "pass" : "fail");

function rayShape(outcome, x, y) {
  return shape("g", { class: `ray ${outcome}` }, shape("line", { x2: x, y2: y }), shape("circle", { cx: x, cy: y, r: 4 }));
}

function showVerdict(question, ray) {
  const own = recordList(question, [ray.record]);
  if (outcomeOf(ray) === "unjudged") return showWindow("Not judged", own);
  const score = (value) => value.toFixed(question.d2cs.judge === "embedded" ? 2 : 0);
  const outsider = [element("h3", {}, `The outsider scores ${score(ray.other)}`), recordList(question, [ray.outsider])];
  return showWindow(`${outcomeOf(ray) === "pass" ? "Passes" : "Fails"}, with a score of ${score(ray.own)}`, own, outsider);
}

function showHub(question, hub) {
  const theme = question.themes[hub.theme];
  const lists = ["fail", "pass"].map((outcome) => {
    const records = hub.rays.filter((ray) => outcomeOf(ray) === outcome).map((ray) => ray.record);
    return records.length > 0 && [element("h3", {}, `Texts shown that ${outcome}`), ...recordList(question, records)];
  });
  showWindow(plain(theme.name), proseBlocks(question, theme), selectionList(question, theme), lists);
}

// The better a text's score, the nearer it lies to the hub, on one scale for all stars.
function starShape(question, hub, nearness) {
  const rays = hub.rays.map((ray, index) => {
    const angle = (2 * Math.PI * index) / hub.rays.length;
    const radius = 93 - 55 * (ray.own === undefined ? 0 : nearness(ray.own));
    const node = rayShape(outcomeOf(ray), radius * Math.sin(angle), -radius * Math.cos(angle));
    node.append(shape("title", {}, plain(question.records.text[ray.record].slice(0, 200)) || "(no text)"));
    node.addEventListener("click", () => showVerdict(question, ray));
    return node;
  });
  const corners = Array.from({ length: 10 }, (_, corner) => {
    const radius = corner % 2 === 0 ? 19 : 8.5;
    return [radius * Math.sin((corner * Math.PI) / 5), -radius * Math.cos((corner * Math.PI) / 5)];
  });
  const centre = shape("polygon", { class: "hub", points: corners.join(" ") }, shape("title", {}, "Read the summary"));
  centre.addEventListener("click", () => showHub(question, hub));
  return shape("svg", { viewBox: "-100 -100 200 200", "aria-hidden": "true" }, ...rays, centre);
}

function starCard({ question, whole }, hub, nearness) {
  const theme = question.themes[hub.theme];
  const name = button("", () => showHub(question, hub), isolated(theme.name));
  const judged = hub.success.judged - hub.success.failed_calls;
  const tally = judged > 0 ? `${number(hub.success.passed)} of ${number(judged)} pass` : "none judged";
  const shown = hub.rays.length < Math.min(hub.success.judged || Infinity, whole.raw[theme.index]) ? `, ${hub.rays.length} shown` : "";
  return element("li", {}, starShape(question, hub, nearness), name, span("meta", tally + shown));
}

function roundsTable(d2cs) {
  const columns = [
    ["Success, as published", (round) => round.success_rate.published],
    ["Success, strict", (round) => round.success_rate.strict],
    ["Silhouette", (round) => round.silhouette],
    ["Size balance", (round) => round.balance],
    ["Agreement of two runs", (round) => round.amji],
    ...["Purity", "Relevance", "Coherence", "Consistency", "Fluency"].map((name) => [name, (round) => round[name.toLowerCase()]]),
  ].filter(([, read]) => d2cs.rounds.some((round) => read(round) !== null));
  const head = headRow("Round", "Clusters", ...columns.map(([name]) => name));
  const rows = d2cs.rounds.map((round) => {
    const cells = [round.round, round.clusters, ...columns.map(([, read]) => read(round)?.toFixed(3) ?? "–")];
    const className = round.round === d2cs.kept_round ? "kept" : "";
    return element("tr", { className }, ...cells.map((cell) => element("td", {}, cell)));
  });
  return scrolling("Rounds of D2CS", element("table", { className: "rounds" }, head, element("tbody", {}, rows)));
}

function drawStars(scope) {
  const { d2cs } = scope.question;
  if (!d2cs) return null;
  const { hubs, judge } = d2cs;
  const scores = hubs.flatMap((hub) => hub.rays.flatMap((ray) => ray.own ?? []));
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const nearness = (score) => (most > least ? (score - least) / (most - least) : 0.5);
  const key = Object.entries(OUTCOMES).map(([outcome, meaning]) =>
    element("li", {}, shape("svg", { viewBox: "0 -6 40 12", "aria-hidden": "true" }, rayShape(outcome, 34, 0)), meaning),
  );
  const who = judge === "embedded" ? "by the closeness of their vectors" : `by the language model ${plain(judge)}`;
  const explanation =
    `Each star is a theme’s summary, and each dot one of its texts. A text and a random text of another theme were both scored against that summary, ${who}. ` +
    "The higher its score, the nearer a dot lies. Select a star or a dot to read it.";
  return section(
    "stars",
    "How well the texts fit their summaries",
    hint(explanation),
    element("ul", { className: "key star-key" }, key),
    element("ul", { className: "sky" }, hubs.map((hub) => starCard(scope, hub, nearness))),
    element("h3", {}, "Rounds of D2CS"),
    hint(`The themes are those of round ${d2cs.kept_round}. ${STOPS[d2cs.stop]}`),
    roundsTable(d2cs),
  );
}

extraSections.push(drawStars);
