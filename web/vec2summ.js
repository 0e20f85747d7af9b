// Draws Vec2Summ's reconstructions, never as quotes, and the paper's picture of them. It is part of a report only if
// Vec2Summ ran, and is loaded before report.js, whose helpers it uses.
"use strict";

const RECONSTRUCTED = "Reconstructed · nobody’s words";
const PLOT = { width: 900, height: 440, margin: 22 };

function showNearest(sentence) {
  const nearest = sentence.nearest.map(recordItem);
  byId("source-body").replaceChildren(
    writtenLabel(RECONSTRUCTED),
    element("p", { className: "prose", dir: "auto" }, plain(sentence.text)),
    element("h3", {}, nearest.length === 1 ? "The nearest real text" : "The nearest real texts"),
    element("ul", { className: "records" }, ...nearest),
  );
  byId("source").showModal();
}

function reconstructionList(sentences) {
  const items = sentences.map((sentence) => {
    const meta = metaLine("span", [RECONSTRUCTED, counted(sentence.nearest.length, "nearest text")]);
    const button = element("button", { className: "reconstruction", dir: "auto" }, plain(sentence.text), meta);
    button.addEventListener("click", () => showNearest(sentence));
    return element("li", {}, button);
  });
  return element("ul", { className: "quotes" }, ...items);
}

// oxlint-disable-next-line no-unused-vars -- report.js calls it
const reconstructedLead = (sentence) =>
  element("span", { className: "lead reconstructed", dir: "auto" }, writtenLabel(RECONSTRUCTED), " ", plain(sentence.text));

// Each axis is stretched to fill the picture.
function placer(points) {
  const along = (axis, size) => {
    const values = points.map((point) => point[axis]);
    const [low, high] = [Math.min(...values), Math.max(...values)];
    return (value) => PLOT.margin + (size - 2 * PLOT.margin) * (high > low ? (value - low) / (high - low) : 0.5);
  };
  const [x, y] = [along(0, PLOT.width), along(1, PLOT.height)];
  return (point) => [x(point[0]), PLOT.height - y(point[1])];
}

const MARKS = {
  text: ([cx, cy]) => shape("circle", { class: "text-point", cx, cy, r: 2.6 }),
  sample: ([x, y]) => shape("path", { class: "sample-point", d: `M${x - 6} ${y - 6}l12 12m0 -12l-12 12` }),
  reconstruction: ([x, y]) => shape("path", { class: "reconstruction-point", d: `M${x} ${y - 8}l8 8l-8 8l-8 -8z` }),
};

function legend(texts) {
  const entry = (kind, label) =>
    element("li", {}, shape("svg", { viewBox: "0 0 20 20", "aria-hidden": true }, MARKS[kind]([10, 10])), label);
  return element(
    "ul",
    { className: "legend" },
    entry("text", counted(texts, "real text")),
    entry("sample", "sampled vectors"),
    entry("reconstruction", "reconstructions"),
  );
}

function drawProjection({ projection, reconstructions, components }) {
  const place = placer([...projection.texts, ...projection.samples, ...projection.reconstructions]);
  const reading = element("p", { className: "reading", ariaLive: "polite" });
  reading.append(metaLine("span", ["Point at a reconstruction to read it."]));
  const pairs = reconstructions.map(({ text, cosine }, index) => {
    const [from, to] = [place(projection.samples[index]), place(projection.reconstructions[index])];
    const link = shape("path", { class: "link", d: `M${from.join(" ")}L${to.join(" ")}` });
    const attributes = { class: "pair", tabindex: 0, role: "img", "aria-label": `${RECONSTRUCTED}: ${plain(text)}` };
    const pair = shape("g", attributes, link, MARKS.sample(from), MARKS.reconstruction(to));
    const show = () =>
      reading.replaceChildren(isolated(text), metaLine("span", [RECONSTRUCTED, `cosine ${cosine.toFixed(2)} to its sample`]));
    for (const event of ["pointerenter", "focus"]) pair.addEventListener(event, show);
    return pair;
  });
  const texts = shape("g", {}, ...projection.texts.map((point) => MARKS.text(place(point))));
  const attributes = { class: "plot", viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "group" };
  const [across, up] = projection.explained.map((share) => `${(100 * share).toFixed(1)}%`);
  const source = components > 1 ? `a mixture of ${number(components)} Gaussians` : "one Gaussian";
  const hint =
    `Vectors were sampled from ${source} and turned back into text; a line joins each to its reconstruction. ` +
    `The axes are the texts’ first two principal components, with ${across} (across) and ${up} (up) of their variance.`;
  byId("method").before(
    element(
      "section",
      { id: "projection" },
      element("h2", {}, "Texts, samples and reconstructions"),
      element("p", { className: "hint" }, hint),
      legend(projection.texts.length),
      shape("svg", { ...attributes, "aria-label": "Scatter plot" }, texts, ...pairs),
      reading,
    ),
  );
}

document.addEventListener("DOMContentLoaded", () => {
  byId("overview-heading").textContent = "Reconstructed from the texts";
  byId("overview-heading").nextElementSibling.textContent =
    "These lines are nobody’s words: each was made from a sampled vector, and may say what no text says. " +
    "Select one to see the nearest real texts.";
  byId("overview").append(reconstructionList(data.reconstructed ?? []));
  drawProjection(data.vec2summ);
});
