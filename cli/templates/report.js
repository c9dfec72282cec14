"use strict";
const PAGE = 20;
const byId = (id) => document.getElementById(id);
const { glyphs, boards, paragraphs, runs } = JSON.parse(byId("data").textContent);
let limit = PAGE;

// Strings become text nodes, so that no rule can be taken for markup.
function make(tag, children, className = "") {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function drawElement(codes) {
  const pieces = codes.map((code) => {
    const [text, colour] = glyphs[code];
    const piece = make("span", [text]);
    piece.style.color = colour ?? "";
    return piece;
  });
  return make("span", pieces.length ? pieces : ["[]"], "element");
}

function drawCall({ role, prompt, reply, fault }) {
  const text = prompt.map((index) => paragraphs[index]).join("\n\n");
  const asked = make("details", [make("summary", [`The ${role}'s prompt`]), make("pre", [text])]);
  return make("div", [asked, make("pre", [reply, make("small", fault ? [fault] : [])])], "call");
}

function drawGame(game) {
  const board = boards[game.board];
  const side = (wanted) => board.filter(([, tag]) => tag === wanted).map(([e]) => drawElement(e));
  const fit = (hits) => make("small", hits === null ? [] : [`fits ${hits} of ${board.length}`]);
  const rules = (pairs) => pairs.map(([rule, hits]) => make("div", [rule, fit(hits)]));
  const entries = {
    "Tagged true": side(true),
    "Tagged false": side(false),
    "True rule": game.truth ? [game.truth] : [],
    "Found": game.found ? rules([[game.found, game.hits]]) : [],
    "Also fit": rules(game.rivals.filter(([, hits]) => hits === board.length)),
    "Refuted": rules(game.rivals.filter(([, hits]) => hits < board.length)),
    "Error": game.error ? [game.error] : [],
    "Replies": game.transcript.map(drawCall),
  };
  const lines = Object.entries(entries)
    .filter(([, content]) => content.length)
    .flatMap(([name, content]) => [make("dt", [name]), make("dd", content)]);
  const title = [game.verdict, game.kind, game.id].filter(Boolean).join(" · ");
  return make("article", [make("h3", [title]), make("dl", lines)], game.verdict);
}

function render() {
  const all = runs[byId("run").selectedIndex]?.games ?? [];
  const [kind, words] = [byId("kind").value, byId("words").value.trim()];
  const games = all.filter((game) =>
    (!byId("failures").checked || !["right", "unscored"].includes(game.verdict)) &&
    (!kind || game.kind === kind) &&
    [game.truth, game.found].some((rule) => (rule ?? "").includes(words)));
  byId("games").replaceChildren(...games.slice(0, limit).map(drawGame));
  byId("count").textContent = `${games.length} of ${all.length} games`;
  byId("more").hidden = games.length <= limit;
}

const kinds = new Set(runs.flatMap((run) => run.games.map((game) => game.kind)).filter(Boolean));
byId("run").append(...runs.map((run) => new Option(run.name)));
byId("kind").append(new Option("any", ""), ...[...kinds].sort().map((k) => new Option(k, k)));
byId("filters").addEventListener("input", () => { limit = PAGE; render(); });
byId("more").addEventListener("click", () => { limit += 5 * PAGE; render(); });
render();
