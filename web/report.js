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

function themeCard(theme, largest) {
  const bar = element("span", { className: "bar" });
  bar.style.width = `${(100 * theme.size) / largest}%`;
  const heading = element(
    "summary",
    { dir: direction },
    element("span", { className: "name" }, isolated(theme.name), ...(theme.hasWrittenName ? [" ", writtenLabel("written")] : [])),
    bar,
    element("span", { className: "share" }, isolated(theme.share)),
    element("span", { className: "size" }, number(theme.size)),
  );
  const body = element("div", { className: "body" }, ...summaryBlocks(theme));
  if (theme.reconstructed) heading.append(reconstructedLead(theme.reconstructed[0]));
  if (theme.quotes.length > 0) heading.append(element("span", { className: "lead", dir: "auto" }, `“${plain(theme.quotes[0].text)}”`));
  if (theme.keywords) {
    const keywords = theme.keywords.map((keyword) => element("li", {}, isolated(keyword)));
    body.append(selectionList(theme), element("ul", { className: "keywords", dir: direction }, ...keywords));
  }
  body.append(...recordBrowser(theme));
  return element("details", { className: `theme ${theme.id === "unplaced" ? "unplaced" : ""}`, id: theme.id }, heading, body);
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
  const groups = [...data.themes];
  if (data.unplaced.size > 0) groups.push({ ...data.unplaced, id: "unplaced", name: "Unplaced", quotes: [] });
  const largest = Math.max(...groups.map((group) => group.size));
  const setAside = data.setAside > 0 ? ` (${data.setAsideReasons})` : "";
  byId("base").textContent = `Shares of ${counted(data.total - data.setAside, "text")}${setAside}. Open a theme for its summary.`;
  byId("themes").append(...groups.map((group) => themeCard(group, largest)));
}

function drawMethod() {
  const student = data.student ? ", helped by a faster student of it" : "";
  const means = data.model === "vectors" ? "the vectors that were supplied" : `the model ${plain(data.model)}${student}`;
  byId("method").textContent =
    `Made by Conspect. Texts were grouped by meaning, using ${means}. Each text counts in one theme; ` +
    "unplaced texts fit none. Names are phrases from the texts" +
    `${data.notice ? " unless marked as written" : ""}, and “similar” counts other texts that say much the same. ${plain(data.notice ?? "")}`;
}

drawHeader();
byId("overview").append(quoteList(data.quotes, true));
if (data.vec2summ) drawVec2Summ();
drawThemes();
drawMethod();
byId("source").addEventListener("click", (event) => {
  if (event.target === byId("source")) byId("source").close();
});
window.addEventListener("beforeprint", () => {
  for (const card of document.querySelectorAll(".theme")) card.open = true;
});
