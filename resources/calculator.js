// Works out one case from MODEL, which engine/reports/calculator writes.
// A value is a number, a label, or NaN if it is missing. A date is milliseconds since 1970.

const DAY = 86400000;
const SLACK = 1e-6;
const NO_ANSWER = -1;
const isMissing = Number.isNaN;
const sum = (values) => values.reduce((total, value) => total + value, 0);
const clip = (value, limit) => Math.max(-limit, Math.min(limit, value));

// Typed text

class Mistyped extends Error {
  constructor(field, advice) {
    super(advice);
    this.field = field;
  }
}

function typedNumber(text, field, example = "1234.5") {
  if (/^[-−+]?[1-9]\d{0,2},\d{3}$/.test(text)) {
    throw new Mistyped(field, "Use a point for decimals, and no mark for thousands.");
  }
  const plain = text.replace("−", "-").replace(",", ".");
  if (!/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(plain) || !Number.isFinite(+plain)) {
    throw new Mistyped(field, `Write it like ${example}, or leave it empty.`);
  }
  return +plain;
}

function number(text, field, meansMissing = [], isPercentage = false) {
  const value = typedNumber(isPercentage ? text.replace(/\s*%$/, "") : text, field);
  if (meansMissing.includes(value)) return NaN;
  return isPercentage ? Math.round((value / 100) * 1e14) / 1e14 : value;
}

function date(text, field) {
  const parts = /^(\d{4}-\d\d-(\d\d))(?:[ T](\d\d:\d\d(?::\d\d(?:\.\d+)?)?))?$/.exec(text);
  const moment = parts ? Date.parse(`${parts[1]}T${parts[3] ?? "00:00"}Z`) : NaN;
  if (isMissing(moment) || new Date(moment).getUTCDate() !== +parts[2]) {
    throw new Mistyped(field, "Write it like 2021-04-23, or leave it empty.");
  }
  return moment;
}

function lab(text, limits, field) {
  const below = /^(<=?|=<|≤|＜|less than|under|below)\s*/i;
  const above = /^(>=?|=>|≥|＞|more than|over|above)\s*|\s*\+$/i;
  const figure = text.replace(below, "").replace(above, "");
  const value = typedNumber(figure.replace(/\s*%$/, ""), field, "4.2, <0.5 or 45+");
  if (limits === "missing" && figure !== text) return NaN;
  return limits === "half" && below.test(text) && value > 0 ? value / 2 : value;
}

// Formulas, as in engine/filters/formulas/operations.py

const strict = (compute) => (...values) => (values.some(isMissing) ? NaN : compute(...values));
const both = (a, b) => (a === 0 || b === 0 ? 0 : a * b);
const yearOf = (moment) => new Date(moment).getUTCFullYear();

function years(start, end) {
  const first = Math.min(start, end);
  const last = Math.max(start, end);
  const anniversary = (count) => new Date(first).setUTCFullYear(yearOf(first) + count);
  let whole = yearOf(last) - yearOf(first);
  if (anniversary(whole) > last) whole -= 1;
  const passed = anniversary(whole);
  return Math.sign(end - start) * (whole + (last - passed) / (anniversary(whole + 1) - passed));
}

function later(moment, days) {
  const moved = Math.round(moment + days * DAY);
  return yearOf(moved) >= 1 && yearOf(moved) <= 9999 ? moved : NaN;
}

function round(value, places) {
  const scale = 10 ** Math.trunc(places);
  const scaled = Math.round(Math.abs(value) * scale * 1e9) / 1e9;
  return (Math.sign(value) * Math.floor(scaled + 0.5)) / scale;
}

function mod(value, divisor) {
  const rest = value % divisor;
  return rest * divisor < 0 ? rest + divisor : rest;
}

const FORMULAS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "^": strict(Math.pow),
  "negative": (a) => -a,
  "days later": later,
  "=": strict((a, b) => +(a === b)),
  "<>": strict((a, b) => +(a !== b)),
  "<": strict((a, b) => +(a < b)),
  "<=": strict((a, b) => +(a <= b)),
  ">": strict((a, b) => +(a > b)),
  ">=": strict((a, b) => +(a >= b)),
  "if": (condition, then, otherwise) => (isMissing(condition) ? NaN : [otherwise, then][condition]),
  "and": both,
  "or": (a, b) => 1 - both(1 - a, 1 - b),
  "not": (a) => 1 - a,
  "missing": (a) => +isMissing(a),
  "years": years,
  "days": (start, end) => (end - start) / DAY,
  "year": yearOf,
  "month": (moment) => new Date(moment).getUTCMonth() + 1,
  "round": round,
  "floor": Math.floor,
  "ceiling": Math.ceil,
  "abs": Math.abs,
  "sqrt": Math.sqrt,
  "exp": Math.exp,
  "ln": Math.log,
  "log": (a, base) => (base > 0 ? Math.log(a) / Math.log(base) : NaN),
  "log10": Math.log10,
  "mod": mod,
  "min": Math.min,
  "max": Math.max,
  "sum": (a, b) => a + b,
};

// Filters. Each takes its arguments' values, and then its constants.

const ifKnown = (compute) => (value, ...rest) => (isMissing(value) ? NaN : compute(value, ...rest));
const folded = (text) => text.replace(/\s+/g, " ").normalize("NFKC").toLowerCase();

function among(text, labels) {
  if (labels.includes(text)) return text;
  const alike = labels.filter((label) => folded(label) === folded(text));
  return alike.length === 1 ? alike[0] : NaN;
}

function formula(...values) {
  const value = FORMULAS[values.pop()](...values);
  return Math.abs(value) === Infinity ? NaN : value;
}

const OPERATIONS = {
  formula,
  constant: (value) => value,
  number: ifKnown(number),
  date: ifKnown(date),
  lab: ifKnown(lab),
  text: ifKnown((value) => String(value)),
  among: ifKnown(among),
  fill: (value, filling) => (isMissing(value) ? filling : value),
  rescale: (value, origin, halfUnit) => clip((value / 2 - origin / 2) / halfUnit, Number.MAX_VALUE),
  bin: ifKnown((value, cuts, labels) => labels[cuts.filter((cut) => cut < value).length]),
  rename: (label, labels, to) => (labels.includes(label) ? to : label),
  lookup: (value, keys, meanings) => meanings[keys.indexOf(value)] ?? NaN,
  code: (label, labels) => (labels.includes(label) ? labels.indexOf(label) : NaN),
};

// Models. Each stage takes the program's values and the answer so far, and gives its own.

const firstLargest = (values) => values.indexOf(Math.max(...values));
const likeliest = (probabilities) => ({ probabilities, decision: firstLargest(probabilities) });
const rounded = (values) => values.map((value) => Math.round(value * 1e12) / 1e12);
const plus = (totals, values, factor) => totals.map((total, at) => total + factor * values[at]);
const normalised = (votes) => votes.map((vote) => vote / sum(votes));
const softmax = (scores) => normalised(scores.map((each) => Math.exp(each - Math.max(...scores))));

function branchOf(tree, node, value) {
  const threshold = tree.thresholds[node];
  if (isMissing(threshold)) return value < tree.widths[node] ? value : NaN;
  if (isMissing(value)) return NaN;
  return +(tree.byEquality[node] ? value !== threshold : value > threshold);
}

// With a missing value, a case goes down every branch, in the training rows' proportions.
function tree(stage, values) {
  let probabilities = stage.probabilities[0].map(() => 0);
  const waiting = [[0, 1]];
  while (waiting.length) {
    const [node, part] = waiting.pop();
    const first = stage.firsts[node];
    const branch = stage.widths[node] ? branchOf(stage, node, values[stage.places[node]]) : 0;
    if (isMissing(branch)) {
      for (let child = first; child < first + stage.widths[node]; child++) {
        const weight = stage.weights[child];
        if (weight > SLACK) waiting.push([child, (part * weight) / stage.weights[node]]);
      }
    } else if (stage.widths[node] && stage.weights[first + branch] > SLACK) {
      waiting.push([first + branch, part]);
    } else {
      probabilities = plus(probabilities, stage.probabilities[node], part);
    }
  }
  return likeliest(rounded(probabilities));
}

// How far a case meets a rule: from 0 to 1.
function degree(rule, values) {
  const ofCondition = ([place, relation, value, ifMissing]) => {
    const cell = values[place];
    if (relation === "is missing") return +isMissing(cell);
    if (relation === "is known") return 1 - isMissing(cell);
    return isMissing(cell) ? ifMissing : FORMULAS[relation.replace("!=", "<>")](cell, value);
  };
  const met = rule.reduce((part, clause) => part * Math.max(...clause.map(ofCondition)), 1);
  return met > SLACK ? met : 0;
}

function rules(stage, values) {
  let probabilities = stage.probabilities[0].map(() => 0);
  let unanswered = 1;
  stage.rules.forEach((rule, at) => {
    const met = degree(rule, values);
    probabilities = plus(probabilities, stage.probabilities[at], met * unanswered);
    unanswered *= 1 - met;
  });
  return likeliest(stage.rounds ? rounded(probabilities) : probabilities);
}

function formulas(stage, values) {
  const { labels } = MODEL.card;
  const accepted = new Set(stage.answers.filter((_, at) => degree(stage.rules[at], values)));
  if (accepted.size === 1) return likeliest(labels.map((_, label) => +accepted.has(label)));
  return { probabilities: labels.map(() => 1 / labels.length), decision: NO_ANSWER };
}

function logistic(stage, values) {
  let scores = stage.intercepts;
  for (const [place, mean, deviation, weights] of stage.numbers) {
    const score = clip((values[place] / 2 - mean / 2) / (deviation / 2), 1e6);
    if (!isMissing(score)) scores = plus(scores, weights, score);
  }
  for (const [place, byLabel, ifMissing] of stage.labels) {
    scores = plus(scores, byLabel[values[place]] ?? ifMissing, 1);
  }
  return likeliest(softmax(scores));
}

function priorShift({ ratios }, _, { probabilities, decision }) {
  return { probabilities: normalised(probabilities.map((p, at) => p * ratios[at])), decision };
}

function threshold({ positive, probability }, _, { probabilities }) {
  const other = firstLargest(probabilities.map((p, at) => (at === positive ? -1 : p)));
  return { probabilities, decision: probabilities[positive] >= probability ? positive : other };
}

// As in engine/meta/calibration.py and engine/metrics/costs.py.
function leastCost({ priors, slopes, intercepts, costs }, _, answer) {
  const evidence = answer.probabilities.map((p, at) => Math.log((p / (priors[at] || 1) + 0.01) / 1.01));
  const probabilities = softmax(evidence.map((each, at) => each * slopes[at] + intercepts[at]));
  const expected = costs[0].map((_, action) => sum(probabilities.map((p, at) => p * costs[at][action])));
  const least = Math.min(...expected) * (1 + 1e-9);
  const cheapest = probabilities.map((p, at) => (expected[at] <= least ? p : -1));
  return { probabilities, decision: Math.max(...cheapest) < 0 ? NO_ANSWER : firstLargest(cheapest) };
}

const STAGES = { tree, rules, formulas, logistic, priorShift, threshold, leastCost };

// The probabilities and the decision, from a Map of each field's text. It may throw Mistyped.
function classify(typed) {
  const operations = { ...OPERATIONS, field: (name) => typed.get(name) || NaN };
  const values = [];
  for (const [operation, places, constants] of MODEL.program) {
    values.push(operations[operation](...places.map((place) => values[place]), ...constants));
  }
  return MODEL.stages.reduce((answer, stage) => STAGES[stage.kind](stage, values, answer), null);
}
