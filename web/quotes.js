// Summaries. A quote opens its source. What a model wrote or reconstructed is always under its label, never a quote.
import { block, button, byId, counted, element, hint, isolated, number, plain, span } from "./dom.js";
import { study, themeOfQuote } from "./data.js";
import { describeRecord, markedText, metaLine, recordList, showWindow } from "./texts.js";

export const RECONSTRUCTED = "Reconstructed · nobody’s words";
export const writtenLabel = (text) => span("written-label", text);
export const wordsOf = (question, quote) => plain(quote.text ?? question.records.text[quote.record].slice(...quote.at));

function inContext(question, { record, at, text, before = "", after = "" }) {
  if (at) return markedText(question.records.text[record], [at]);
  return text && markedText(before + text + after, [[before.length, before.length + text.length]]);
}

function showSimilar(question, quote) {
  const listed = quote.similar.length;
  const part = study.omitsTexts ? "This report holds no texts but the quotes." : `These are the closest ${number(listed)}; the report holds only a sample.`;
  showWindow(
    `Much the same in ${counted(quote.others, "other text")}`,
    element("p", { className: "text lead-in", dir: "auto" }, `“${wordsOf(question, quote)}”`),
    listed < quote.others && hint(part),
    recordList(question, quote.similar),
  );
}

function showSource(question, quote) {
  const similar = quote.others > 0 && button("button", () => showSimilar(question, quote), `Read ${counted(quote.others, "similar text")}`);
  showWindow("Source", describeRecord(question, quote.record), inContext(question, quote), quote.similar?.length > 0 && similar);
  byId("source").querySelector("mark")?.scrollIntoView({ block: "center" });
}

// Under it stands its theme, or else its record.
export function quoteItem(question, quote, withTheme) {
  const words = button("quote", () => showSource(question, quote), `“${wordsOf(question, quote)}”`);
  const meta = metaLine("p", [withTheme ? themeOfQuote(question, quote).name : `Record ${question.records.id[quote.record]}`]);
  if (quote.others > 0) meta.append(" · ", button("link similar", () => showSimilar(question, quote), isolated(`${number(quote.others)} similar`)));
  return element("li", { dir: "auto" }, quote.concern && span("concern", isolated(quote.concern)), words, meta);
}

const proseOf = (sentence) => element("p", { className: "prose", dir: "auto" }, plain(sentence.text));

function reconstructionItem(question, sentence) {
  const show = () => showWindow("The nearest real texts", writtenLabel(RECONSTRUCTED), proseOf(sentence), recordList(question, sentence.nearest));
  const meta = metaLine("span", [RECONSTRUCTED, counted(sentence.nearest.length, "nearest text")]);
  return element("li", { className: "made", dir: "auto" }, button("reconstruction", show, plain(sentence.text), meta));
}

// The summarizer's own sentences, of a question, a theme or a batch.
export function selectionList(question, holder, withTheme = false) {
  const items = holder.reconstructed?.map((sentence) => reconstructionItem(question, sentence)) ?? holder.quotes.map((quote) => quoteItem(question, quote, withTheme));
  return items.length > 0 && element("ul", { className: "quotes" }, items);
}

export const selectionHeading = (holder) => (holder.reconstructed ? "Reconstructed from the texts" : "In their own words");

export function selectionHint(scope, holder) {
  const whatever = scope.isNarrowed ? " They come from all answers, whatever the filter." : "";
  if (holder.reconstructed) return hint(`These lines are nobody’s words: each was made from a sampled vector, and may say what no text says.${whatever}`);
  return hint(`Exact quotes${study.notices.masking ? ", but for what is masked" : ""}. Select one to see its source.${whatever}`);
}

// The first of a summary, on one line.
export function leadOf(question, theme) {
  const line = (className, ...parts) => element("span", { className, dir: "auto" }, ...parts);
  if (theme.reconstructed) return line("lead reconstructed", writtenLabel(RECONSTRUCTED), " ", plain(theme.reconstructed[0].text));
  return theme.quotes.length > 0 && line("lead", `“${wordsOf(question, theme.quotes[0])}”`);
}

function writtenSentence(question, sentence) {
  const ids = [...new Set(sentence.sources.map((source) => question.records.id[source.record]))];
  const show = () => {
    const cited = sentence.sources.map((source) => element("li", {}, inContext(question, source), describeRecord(question, source.record)));
    showWindow(`It cites ${counted(cited.length, "passage")}`, writtenLabel("Written by a model"), proseOf(sentence), element("ul", { className: "records" }, cited));
  };
  return [plain(sentence.text), " ", button("citation", show, isolated(`${ids.length === 1 ? "record" : "records"} ${ids.join(", ")}`)), " "];
}

// Any prose, and a word on what was lost of it.
export function proseBlocks(question, holder) {
  const sentences = holder.written?.flatMap((sentence) => writtenSentence(question, sentence));
  return [
    sentences && block("written", writtenLabel("Written by a model · screened"), element("p", { className: "prose", dir: question.direction }, sentences)),
    holder.remark && element("p", { className: "hint remark" }, plain(holder.remark)),
  ];
}
