// Draws what a language model wrote: always under its label, never as a quote, and each sentence with its sources.
// It is loaded before report.js, whose helpers it uses.
"use strict";

const writtenLabel = (text) => element("span", { className: "written-label" }, text);

function showCited(sentence) {
  const cited = sentence.sources.map((source) => {
    const mark = element("mark", {}, plain(source.text));
    const text = element("p", { className: "text", dir: "auto" }, plain(source.before), mark, plain(source.after));
    return element("li", {}, text, describeRecord(source.record, true));
  });
  byId("source-body").replaceChildren(
    writtenLabel("Written by a model"),
    element("p", { className: "prose", dir: "auto" }, plain(sentence.text)),
    element("h3", {}, `It cites ${counted(cited.length, "passage")}`),
    element("ul", { className: "records" }, ...cited),
  );
  byId("source").showModal();
}

function writtenSentence(sentence) {
  const ids = [...new Set(sentence.sources.map((source) => plain(data.records[source.record][0])))];
  const label = `${ids.length === 1 ? "record" : "records"} ${ids.join(", ")}`;
  const button = element("button", { className: "citation", title: "See the sources" }, isolated(label));
  button.addEventListener("click", () => showCited(sentence));
  return [plain(sentence.text), " ", button, " "];
}

// A group's prose, if it has any, and a word on what was lost.
function summaryBlocks(group) {
  const blocks = [];
  if (group.written?.length > 0) {
    const paragraph = element("p", { className: "prose", dir: direction }, ...group.written.flatMap(writtenSentence));
    blocks.push(element("div", { className: "written" }, writtenLabel("Written by a model · screened"), paragraph));
  }
  if (group.remark) blocks.push(element("p", { className: "hint remark" }, group.remark));
  return blocks;
}

document.addEventListener("DOMContentLoaded", () => {
  const blocks = summaryBlocks(data);
  if (blocks.length > 0) byId("overview").prepend(element("div", { id: "in-brief" }, element("h2", {}, "In brief"), ...blocks));
});
