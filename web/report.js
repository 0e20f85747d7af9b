// Draws the report from the data that src/report/html.cpp embeds. Users' text only ever becomes text nodes.
"use strict";

const PAGE_OF_RECORDS = 20;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const direction = ["ar", "he", "fa", "ur", "yi", "ps"].includes(data.language) ? "rtl" : "ltr";

const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

// oxlint-disable-next-line no-unused-vars -- the scripts that draw pictures share it
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Without direction overrides, which would make a text read as another.
const plain = (text) => text.replace(/[\u202a-\u202e\u2066-\u2069]/gu, "");
const isolated = (text) => element("bdi", {}, plain(text));

function metaLine(tag, parts) {
  const line = element(tag, { className: "meta" });
  for (const part of parts) line.append(line.hasChildNodes() ? " · " : "", isolated(part));
  return line;
}

function describeRecord(index, withTheme) {
  const [id, , theme, ...cells] = data.records[index];
  const named = cells.flatMap((cell, column) => (cell ? [`${data.columns[column]}: ${cell}`] : []));
  const themeName = theme === null ? "Unplaced" : data.themes[theme].name;
  return metaLine("p", [`Record ${id}`, ...(withTheme ? [themeName] : []), ...named]);
}

function recordItem(index) {
  const text = element("p", { className: "text", dir: "auto" }, plain(data.records[index][1]));
  return element("li", {}, text, describeRecord(index, false));
}

function showSource(quote) {
  const mark = element("mark", {}, plain(quote.text));
  const text = element("p", { className: "text", dir: "auto" }, plain(quote.before), mark, plain(quote.after));
  byId("source-body").replaceChildren(describeRecord(quote.record, true), text);
  if (quote.others > 0) {
    const shown = quote.similar.length < quote.others ? `; the closest ${quote.similar.length}` : "";
    byId("source-body").append(
      element("h3", {}, `Much the same in ${counted(quote.others, "other text")}${shown}`),
      element("ul", { className: "records" }, ...quote.similar.map(recordItem)),
    );
  }
  byId("source").showModal();
  mark.scrollIntoView({ block: "center" });
}

function quoteList(quotes, withTheme) {
  const items = quotes.map((quote) => {
    const [id, , theme] = data.records[quote.record];
    const origin = withTheme && theme !== null ? data.themes[theme].name : `Record ${id}`;
    const meta = metaLine("span", [origin, ...(quote.others > 0 ? [`${number(quote.others)} similar`] : [])]);
    const button = element("button", { className: "quote", dir: "auto" }, `“${plain(quote.text)}”`, meta);
    button.addEventListener("click", () => showSource(quote));
    return element("li", {}, button);
  });
  return element("ul", { className: "quotes" }, ...items);
}

const selectionList = (theme) => (theme.reconstructed ? reconstructionList(theme.reconstructed) : quoteList(theme.quotes, false));

function recordBrowser(group) {
  const list = element("ul", { className: "records" });
  const sample = group.records.length < group.size ? `a sample of ${number(group.records.length)} of ` : "";
  const button = element("button", { className: "more" }, `Read ${sample}the ${counted(group.size, "text")}`);
  button.addEventListener("click", () => {
    list.append(...group.records.slice(list.children.length, list.children.length + PAGE_OF_RECORDS).map(recordItem));
    button.textContent = `More (${number(group.records.length - list.children.length)} left)`;
    button.hidden = list.children.length === group.records.length;
  });
  return [list, button];
}

function themeHeading(theme, largest, lead) {
  const bar = element("span", { className: "bar" });
  bar.style.width = `${(100 * theme.size) / largest}%`;
  const name = element("span", { className: "name" }, isolated(theme.name));
  if (theme.hasWrittenName) name.append(" ", writtenLabel("written"));
  if (theme.weak) name.append(" ", element("span", { className: "weak", title: data.weakNotice }, "weak"));
  const share = element("span", { className: "share" }, isolated(theme.share));
  return element("summary", { dir: direction }, name, bar, share, element("span", { className: "size" }, number(theme.size)), ...lead);
}

function leadOf(theme) {
  if (theme.reconstructed) return [reconstructedLead(theme.reconstructed[0])];
  return theme.quotes.slice(0, 1).map((quote) => element("span", { className: "lead", dir: "auto" }, `“${plain(quote.text)}”`));
}

// Each with the listed records of its own.
function subthemesOf(theme) {
  return data.subthemes.flatMap((part, index) =>
    part.parent === theme.id ? [{ ...part, records: theme.records.filter((_, at) => theme.subthemeOf[at] === index) }] : [],
  );
}

function themeCard(theme, largest, kind = "theme") {
  const body = element("div", { className: "body" }, ...summaryBlocks(theme));
  if (theme.keywords) {
    const keywords = theme.keywords.map((keyword) => element("li", {}, isolated(keyword)));
    body.append(selectionList(theme), element("ul", { className: "keywords", dir: direction }, ...keywords));
  }
  if (theme.stability !== undefined) {
    const figure = `Stability ${theme.stability}%: how well it is found again when some texts are left out.`;
    body.append(element("p", { className: "hint" }, theme.weak ? `${figure} ${data.weakNotice}` : figure));
  }
  const parts = subthemesOf(theme);
  if (parts.length > 0) body.append(element("h3", {}, "Subthemes"), ...parts.map((part) => themeCard(part, theme.size, "subtheme")));
  body.append(...recordBrowser(theme));
  const className = `card ${kind} ${theme.id === "unplaced" ? "unplaced" : ""}`;
  return element("details", { className, id: theme.id }, themeHeading(theme, largest, leadOf(theme)), body);
}

function areaCard(area, largest) {
  const themes = data.themes.filter((theme) => theme.parent === area.id);
  if (themes.length === 1) return themeCard(themes[0], largest);
  const lead = element("span", { className: "lead" }, ...themes.flatMap((theme, at) => [at > 0 ? " · " : "", isolated(theme.name)]));
  const body = element("div", { className: "body" }, ...themes.map((theme) => themeCard(theme, area.size)));
  return element("details", { className: "card area", id: area.id }, themeHeading(area, largest, [lead]), body);
}

function drawHeader() {
  const isQuestion = data.question.trim().split(/\s+/u).length > 2;
  const title = isQuestion ? data.question : `What ${counted(data.total - data.setAside, "text")} say${data.total - data.setAside === 1 ? "s" : ""}`;
  document.title = `Themes in ${plain(data.name)}`;
  byId("name").textContent = plain(isQuestion ? data.name : `${data.name}, column “${data.question}”`);
  byId("title").replaceChildren(isolated(title));
  const figures = [
    ["records", data.total],
    ["themes", data.themes.length],
    ["placed", data.placed],
    ["unplaced", data.unplaced.size],
    ["set aside", data.setAside],
  ];
  for (const [label, value] of figures) {
    byId("counts").append(element("div", {}, element("dt", {}, label), element("dd", {}, number(value))));
  }
}

function drawThemes() {
  const [top, card] = data.areas.length > 0 ? [data.areas, areaCard] : [data.themes, themeCard];
  const largest = Math.max(data.unplaced.size, ...top.map((group) => group.size));
  const setAside = data.setAside > 0 ? ` (${data.setAsideReasons})` : "";
  const advice = data.areas.length > 0 ? "Related themes are gathered: open one for more." : "Open a theme for its summary.";
  byId("base").textContent = `Shares of ${counted(data.total - data.setAside, "text")}${setAside}. ${data.verdict || advice}`;
  byId("themes").append(...top.map((group) => card(group, largest)));
  if (data.unplaced.size > 0) byId("themes").append(themeCard({ ...data.unplaced, id: "unplaced", name: "Unplaced", quotes: [] }, largest));
}

function drawMethod() {
  const student = data.student ? ", helped by a faster student of it" : "";
  const means = data.model === "vectors" ? "the vectors that were supplied" : `the model ${plain(data.model)}${student}`;
  byId("method").textContent =
    `Made by Conspect. Texts were grouped by meaning, using ${means}. Each text counts in one theme; ` +
    "unplaced texts fit none. Names are phrases from the texts" +
    `${data.notice ? " unless marked as written" : ""}, and “similar” counts other texts that say much the same. ${plain(data.notice ?? "")}`;
  if (data.ignored.length > 0) byId("method").append(" These words shaped no theme: ", isolated(data.ignored.join(", ")), ".");
}

drawHeader();
byId("overview").append(quoteList(data.quotes, true));
drawThemes();
drawMethod();
byId("source").addEventListener("click", (event) => {
  if (event.target === byId("source")) byId("source").close();
});
window.addEventListener("beforeprint", () => {
  for (const card of document.querySelectorAll(".theme, .area")) card.open = true;
});
