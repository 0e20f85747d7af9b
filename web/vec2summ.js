// Vec2Summ's picture of texts, samples and reconstructions. It is part of a report only if Vec2Summ ran.
import { counted, element, hint, isolated, number, plain, section, shape } from "./dom.js";
import { metaLine } from "./texts.js";
import { RECONSTRUCTED } from "./quotes.js";
import { extraSections } from "./overview.js";

const PLOT = { width: 900, height: 440, margin: 22 };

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
    { className: "key legend" },
    entry("text", counted(texts, "real text")),
    entry("sample", "sampled vectors"),
    entry("reconstruction", "reconstructions"),
  );
}

function drawProjection({ question }) {
  if (!question.vec2summ) return null;
  const { projection, reconstructions, components } = question.vec2summ;
  const place = placer([...projection.texts, ...projection.samples, ...projection.reconstructions]);
  const reading = element("p", { className: "pointed", ariaLive: "polite" });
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
  const explanation =
    `Vectors were sampled from ${source} and turned back into text; a line joins each to its reconstruction. ` +
    `The axes are the texts’ first two principal components, with ${across} (across) and ${up} (up) of their variance.`;
  const plot = shape("svg", { ...attributes, "aria-label": "Scatter plot" }, texts, pairs);
  return section("projection", "Texts, samples and reconstructions", hint(explanation), legend(projection.texts.length), plot, reading);
}

extraSections.push(drawProjection);
