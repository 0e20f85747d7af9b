// D2CS's star graph: each summary is a hub, with its texts around it. It follows report.js, and only if D2CS ran.
/* global data, byId, element, shape, isolated, plain, number, selectionList, recordItem, summaryBlocks */

const OUTCOMES = { pass: "fits better than an outsider", fail: "does not", unjudged: "not judged" };
const STOPS = {
  unchanged: "A further round changed nothing.",
  "not improved": "The last round did not raise the strict success rate.",
  "last round": "No more rounds were allowed.",
  "nothing judged": "No text could be judged.",
};

const outcomeOf = (ray) => (ray.own === undefined ? "unjudged" : ray.own > ray.other ? "pass" : "fail");
const judgeScore = (value) => value.toFixed(data.d2cs.judge === "embedded" ? 2 : 0);

function rayShape(outcome, x, y) {
  return shape("g", { class: `ray ${outcome}` }, shape("line", { x2: x, y2: y }), shape("circle", { cx: x, cy: y, r: 4 }));
}

function showInDialog(...children) {
  byId("source-body").replaceChildren(...children);
  byId("source").showModal();
}

function verdictParts(ray) {
  const list = (record) => element("ul", { className: "records" }, recordItem(record));
  if (outcomeOf(ray) === "unjudged") return [element("h3", {}, "Not judged"), list(ray.record)];
  return [
    element("h3", {}, `${outcomeOf(ray) === "pass" ? "Passes" : "Fails"}, with a score of ${judgeScore(ray.own)}`),
    list(ray.record),
    element("h3", {}, `The outsider scores ${judgeScore(ray.other)}`),
    list(ray.outsider),
  ];
}

function showHub(hub) {
  const theme = data.themes[hub.theme];
  const parts = [element("h3", {}, isolated(theme.name)), ...summaryBlocks(theme), selectionList(theme)];
  for (const [outcome, heading] of [["fail", "Texts shown that fail"], ["pass", "Texts shown that pass"]]) {
    const items = hub.rays.filter((ray) => outcomeOf(ray) === outcome).map((ray) => recordItem(ray.record));
    if (items.length > 0) parts.push(element("h3", {}, heading), element("ul", { className: "records" }, ...items));
  }
  showInDialog(...parts);
}

// The better a text's score, the nearer it lies to the hub, on one scale for all stars.
function starShape(hub, nearness) {
  const rays = hub.rays.map((ray, index) => {
    const angle = (2 * Math.PI * index) / hub.rays.length;
    const radius = 93 - 55 * (ray.own === undefined ? 0 : nearness(ray.own));
    const node = rayShape(outcomeOf(ray), radius * Math.sin(angle), -radius * Math.cos(angle));
    node.append(shape("title", {}, plain(data.records[ray.record][1].slice(0, 200)) || "(no text)"));
    node.addEventListener("click", () => showInDialog(...verdictParts(ray)));
    return node;
  });
  const corners = Array.from({ length: 10 }, (_, corner) => {
    const radius = corner % 2 === 0 ? 19 : 8.5;
    return [radius * Math.sin((corner * Math.PI) / 5), -radius * Math.cos((corner * Math.PI) / 5)];
  });
  const centre = shape("polygon", { class: "hub", points: corners.join(" ") }, shape("title", {}, "Read the summary"));
  centre.addEventListener("click", () => showHub(hub));
  return shape("svg", { viewBox: "-100 -100 200 200", "aria-hidden": "true" }, ...rays, centre);
}

function starCard(hub, nearness) {
  const theme = data.themes[hub.theme];
  const name = element("button", {}, isolated(theme.name));
  name.addEventListener("click", () => showHub(hub));
  const judged = hub.success.judged - hub.success.failed_calls;
  const tally = judged > 0 ? `${number(hub.success.passed)} of ${number(judged)} pass` : "none judged";
  const shown = hub.rays.length < theme.size ? `, ${hub.rays.length} shown` : "";
  return element("li", {}, starShape(hub, nearness), name, element("span", { className: "meta" }, tally + shown));
}

function roundsTable() {
  const columns = [
    ["Success, as published", (round) => round.success_rate.published],
    ["Success, strict", (round) => round.success_rate.strict],
    ["Silhouette", (round) => round.silhouette],
    ["Size balance", (round) => round.balance],
    ["Agreement of two runs", (round) => round.amji],
    ...["Purity", "Relevance", "Coherence", "Consistency", "Fluency"].map((name) => [name, (round) => round[name.toLowerCase()]]),
  ].filter(([, read]) => data.d2cs.rounds.some((round) => read(round) !== null));
  const head = ["Round", "Clusters", ...columns.map(([name]) => name)].map((name) => element("th", { scope: "col" }, name));
  const rows = data.d2cs.rounds.map((round) => {
    const cells = [round.round, round.clusters, ...columns.map(([, read]) => read(round)?.toFixed(3) ?? "–")];
    const className = round.round === data.d2cs.kept_round ? "kept" : "";
    return element("tr", { className }, ...cells.map((cell) => element("td", {}, cell)));
  });
  const table = element("table", {}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...rows));
  return element("div", { className: "rounds", tabIndex: 0 }, table);
}

function drawStars() {
  const { hubs, judge } = data.d2cs;
  const scores = hubs.flatMap((hub) => hub.rays.flatMap((ray) => ray.own ?? []));
  const [least, most] = [Math.min(...scores), Math.max(...scores)];
  const nearness = (score) => (most > least ? (score - least) / (most - least) : 0.5);
  const key = Object.entries(OUTCOMES).map(([outcome, meaning]) =>
    element("li", {}, shape("svg", { viewBox: "0 -6 40 12", "aria-hidden": "true" }, rayShape(outcome, 34, 0)), meaning),
  );
  const who = judge === "embedded" ? "by the closeness of their vectors" : `by the language model ${plain(judge)}`;
  const hint =
    `Each star is a theme’s summary, and each dot one of its texts. A text and a random text of another theme were both scored against that summary, ${who}. ` +
    "The higher its score, the nearer a dot lies. Select a star or a dot to read it.";
  byId("method").before(
    element(
      "section",
      { id: "stars" },
      element("h2", {}, "How well the texts fit their summaries"),
      element("p", { className: "hint" }, hint),
      element("ul", { className: "star-key" }, ...key),
      element("ul", { className: "sky" }, ...hubs.map((hub) => starCard(hub, nearness))),
      element("h3", {}, "Rounds of D2CS"),
      element("p", { className: "hint" }, `The themes are those of round ${data.d2cs.kept_round}. ${STOPS[data.d2cs.stop]}`),
      roundsTable(),
    ),
  );
}

drawStars();
