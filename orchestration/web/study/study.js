"use strict";
const byId = (id) => document.getElementById(id);
const study = JSON.parse(byId("study").textContent);
const COLUMNS = ["form", "judge", "person", "other_person", "garment", "better", "worse", "item", "answer", "saved_at"];
const STORED = `dressform-study-${study.id}`;
// A tap this soon after a question appears is the second half of a double tap, and no answer to it.
const DOUBLE_TAP_MS = 500;

function shuffled(items) {
  return items.map((item) => [Math.random(), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);
}

// Each judge meets the questions of a form, and the two sides of each, in an order of her own.
function ofForm(form) {
  return shuffled(study.questions.filter((question) => question.form === form)).map((question) => ({
    form, bodies: shuffled(question.bodies ?? []), garments: shuffled(question.garments ?? []),
  }));
}

function newJudge() {
  const names = Object.keys(study.mannequins);
  return {
    judge: `j${crypto.getRandomValues(new Uint32Array(2)).join("")}`,
    panel: ["body_similarity", "versatility", "garment_pair"].flatMap(ofForm),
    own: ofForm("self_evaluation"),
    outfits: Object.fromEntries(names.map((name) => [name, shuffled(study.mannequins[name])])),
    answers: [],
  };
}

// Each judge's progress is stored under her own id. A tab remembers its judge, and a new tab takes the latest.
const stored = (judge) => JSON.parse(localStorage.getItem(`${STORED}-${judge}`));
let state = stored(sessionStorage.getItem(STORED) ?? localStorage.getItem(STORED)) ?? newJudge();
let shownAt = -Infinity;

function store() {
  localStorage.setItem(`${STORED}-${state.judge}`, JSON.stringify(state));
  localStorage.setItem(STORED, state.judge);
  sessionStorage.setItem(STORED, state.judge);
}

// The questions about her own body follow only once she has chosen the mannequin that is most like her.
function questions() {
  if (!Object.keys(study.mannequins).length) return state.panel;
  const item = state.answers[state.panel.length]?.item;
  const hers = item ? [
    ...state.own.map((question) => ({...question, item})),
    ...state.outfits[item].map((image) => ({form: "style_rating", item: image})),
  ] : [];
  return [...state.panel, {form: "own_shape"}, ...hers];
}

const words = (...answers) => answers.map(([label, answer]) => ({label, cells: {answer}}));
const either = ([a, b]) => [{thing: a, cells: {better: a, worse: b}}, {thing: b, cells: {better: b, worse: a}}];
const FORMS = {
  body_similarity: ({bodies}) => ({
    prompt: "Would the same garment look alike on these two bodies?",
    shown: bodies, cells: {person: bodies[0], other_person: bodies[1]}, choices: words(["Yes", "yes"], ["No", "no"]),
  }),
  versatility: ({garments}) => ({
    prompt: "Would this suit most body shapes, or only some?",
    shown: garments, cells: {garment: garments[0]}, choices: words(["Most shapes", "versatile"], ["Only some", "specific"]),
  }),
  garment_pair: ({bodies, garments}) => ({
    prompt: "Which garment suits this body better?", shown: bodies, cells: {person: bodies[0]}, choices: either(garments),
  }),
  own_shape: () => ({
    prompt: "Which shape is most like your own? Skip this to finish.",
    choices: Object.keys(study.mannequins).map((item) => ({thing: item, cells: {item}})),
  }),
  self_evaluation: ({item, garments}) => ({
    prompt: "Which garment would suit your own shape better?", cells: {item}, choices: either(garments),
  }),
  style_rating: ({item}) => ({
    prompt: "How well would this style suit your own shape?", shown: [item], cells: {item},
    choices: words(["1: not at all", 1], ["2", 2], ["3", 3], ["4", 4], ["5: very well", 5]),
  }),
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function thing(id, label) {
  const {pictures = [], text = "", credit = ""} = study.things[id];
  const images = pictures.map((src, at) => element("img", {src, alt: at ? "" : label}));
  return element("span", {className: "thing"}, ...images, text, element("small", {}, credit));
}

// Make a button's handler. It changes the state, stores it, and brings the next question into view.
function step(change) {
  return (click) => {
    const byPointer = click.detail > 0;
    if (byPointer && click.timeStamp - shownAt < DOUBLE_TAP_MS) return;
    const latest = stored(state.judge) ?? state;
    // If another tab has moved on, the question on this screen is no longer hers to answer.
    if (JSON.stringify(latest) === JSON.stringify(state)) change();
    else state = latest;
    store();
    show();
    shownAt = click.timeStamp;
    byId("prompt").focus({preventScroll: true});
    byId("progress").scrollIntoView({block: "start"});
  };
}

const answer = (cells) => step(() => state.answers.push(cells));

function show() {
  const all = questions();
  const question = all[state.answers.length];
  const {prompt, shown = [], cells, choices = []} = question
    ? FORMS[question.form](question)
    : {prompt: "Thank you. Save your answers, and send the file to whoever gave you this page."};
  Object.assign(byId("progress"), {max: all.length, value: state.answers.length});
  byId("prompt").textContent = prompt;
  byId("shown").replaceChildren(...shown.map((id) => thing(id, study.things[id].label)));
  byId("choices").replaceChildren(...choices.map((choice, at) => element(
    "button",
    {onclick: answer({form: question.form, ...cells, ...choice.cells})},
    choice.label ?? thing(choice.thing, `Choice ${at + 1}: ${study.things[choice.thing].label}`),
  )));
  byId("back").disabled = byId("save").disabled = !state.answers.length;
  byId("skip").disabled = !question;
}

// Every cell is an id, a number, a time or one of the words above, so none needs quoting.
byId("save").onclick = () => {
  state = stored(state.judge) ?? state;
  const common = {judge: state.judge, saved_at: new Date().toISOString()};
  const given = state.answers.filter((cells) => cells && cells.form !== "own_shape");
  const rows = given.map((cells) => COLUMNS.map((column) => ({...cells, ...common})[column] ?? ""));
  const file = new Blob([[COLUMNS, ...rows].map((row) => `${row.join(",")}\n`).join("")], {type: "text/csv"});
  element("a", {href: URL.createObjectURL(file), download: `answers-${state.judge}.csv`}).click();
};
byId("skip").onclick = answer(null);
byId("back").onclick = step(() => state.answers.pop());
byId("restart").onclick = step(() => {
  if (!state.answers.length || confirm("Save this judge's answers first. Start as another judge?")) state = newJudge();
});
addEventListener("storage", () => {
  state = stored(state.judge) ?? state;
  show();
});
store();
show();
