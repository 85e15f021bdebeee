
// The form and the answer. Users' text only ever goes into the page as text.

const HINTS = { number: "a number", date: "yyyy-mm-dd", lab: "such as 4.2 or <0.5", text: "text" };
const byId = (id) => document.getElementById(id);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function addField({ name, kind, choices, unit }) {
  const options = choices.map((choice) => new Option(choice, choice));
  const box = choices.length
    ? element("select", {}, new Option("(unknown)", ""), ...options)
    : element("input", { placeholder: HINTS[kind], spellcheck: false });
  const title = element("span", {}, unit ? `${name} (${unit})` : name);
  const advice = element("small", {});
  byId("fields").append(element("label", {}, title, box, advice));
  return { name, box, advice };
}

function addBar(label, at) {
  const bar = element("i", {});
  bar.style.background = MODEL.colours[at];
  const figure = element("data", {});
  const track = element("div", {}, bar);
  byId("probabilities").append(element("li", {}, element("span", {}, label), figure, track));
  return { bar, figure };
}

// Rounding must not make a case look certain.
function percentage(probability) {
  if (probability > 0 && probability < 0.001) return "< 0.1%";
  if (probability < 1 && probability > 0.999) return "> 99.9%";
  return `${(100 * probability).toFixed(1)}%`;
}

function show(headline, status, probabilities) {
  byId("answer").textContent = headline;
  byId("answer").className = probabilities ? "" : "waiting";
  byId("status").textContent = status;
  bars.forEach(({ bar, figure }, at) => {
    bar.style.width = `${probabilities ? 100 * probabilities[at] : 0}%`;
    figure.value = probabilities ? probabilities[at] : "";
    figure.textContent = probabilities ? percentage(probabilities[at]) : "–";
  });
}

function mark(mistake) {
  for (const { name, box, advice } of fields) {
    advice.textContent = name === mistake?.field ? mistake.message : "";
    box.setAttribute("aria-invalid", name === mistake?.field);
  }
}

function update() {
  const textOf = (box) => (box.tagName === "SELECT" ? box.value : box.value.trim());
  const typed = new Map(fields.map(({ name, box }) => [name, textOf(box)]));
  const empty = [...typed.values()].filter((text) => !text).length;
  mark(null);
  if (empty && empty === fields.length) return show("Type a case", "");
  try {
    const { probabilities, decision } = classify(typed);
    const status = empty ? `Unknown: ${empty} of the ${fields.length} values.` : "";
    show(MODEL.card.labels[decision] ?? "No answer", status, probabilities);
  } catch (mistake) {
    show("Check the case", mistake.field ? `“${mistake.field}” cannot be read.` : "");
    if (!(mistake instanceof Mistyped)) throw mistake;
    mark(mistake);
  }
}

const fields = MODEL.fields.map(addField);
const bars = MODEL.card.labels.map(addBar);
byId("learner").textContent = MODEL.card.title;
byId("remark").textContent = MODEL.stages.at(-1).remark ?? "";
if (!fields.length) byId("help").textContent = "This model gives every case the same answer.";
for (const part of ["scores", "recipe"]) {
  for (const [title, value] of MODEL.card[part]) {
    byId(part).append(element("dt", {}, title), element("dd", {}, value));
  }
}
byId("case").addEventListener("input", update);
byId("case").addEventListener("submit", (event) => event.preventDefault());
byId("case").addEventListener("reset", () => setTimeout(update));
update();
