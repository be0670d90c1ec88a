// The player. Names and lines are only ever set as `textContent`, so none can become markup.

const STEP_MILLISECONDS = 450;

const byId = (id) => document.getElementById(id);
const concerns = (line) => line.dataset.concerns.split(" ");
const isHeading = (line) => line.classList.contains("heading");

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function drawPool([name, now, max]) {
  const pool = element("div", "pool");
  pool.append(element("span", "name", name), element("span", "amount", max === null ? now : `${now} / ${max}`));
  if (max === null) return pool;
  const [meter, fill] = [element("span", "meter"), element("span", "")];
  fill.style.width = `${max > 0 ? Math.min(Math.max(now / max, 0), 1) * 100 : 0}%`;
  meter.append(fill);
  pool.append(meter);
  return pool;
}

function drawCard(card, state, active) {
  card.hidden = !state;
  if (!state) return;
  const condition = state.gone ? ["gone"] : state.pools[0][1] <= 0 ? ["defeated"] : null;
  card.classList.toggle("out", condition !== null);
  card.classList.toggle("benched", state.reserve === true && condition === null);
  card.classList.toggle("active", active);
  card.querySelector(".level").textContent = `· level ${state.level}`;
  card.querySelector(".pools").replaceChildren(...state.pools.map(drawPool));
  const badges = (condition ?? [...(state.reserve ? ["in reserve"] : []), ...state.statuses]).map((status) => element("span", "badge", status));
  card.querySelector(".statuses").replaceChildren(...badges);
  const hand = (state.hand ?? []).map((held) => element("span", "held", held));
  card.querySelector(".hand").replaceChildren(...(state.hand ? [element("small", "", hand.length > 0 ? "hand" : "empty hand")] : []), ...hand);
}

// Sets the player going, with the keys that are pressed within `host`. Returns what stops it.
function start(host) {
  const player = byId("player");
  const [log, scrubber, filter, playButton] = ["log", "scrubber", "filter", "play"].map(byId);
  const lines = [...log.children];
  const cards = [...player.querySelectorAll(".card")];
  const chart = player.querySelector(".chart");
  // For each step, the new state of each card that it changes; null takes the card away.
  const changes = JSON.parse(byId("stage").dataset.changes);
  const lastStep = lines.length - 1;

  const showField = byId("field") && startField(byId("field"), follow);

  let current = 0;
  let timer = null;

  // Scrolls the log alone: `scrollIntoView` would move the page too.
  function reveal(line) {
    const top = line.offsetTop - log.scrollTop;
    if (!line.hidden && (top < 0 || top + line.firstChild.offsetHeight > log.clientHeight)) {
      log.scrollTop = line.offsetTop - log.clientHeight / 2;
    }
  }

  function show(step) {
    lines[current].removeAttribute("aria-current");
    current = Math.min(Math.max(step, 0), lastStep);
    const line = lines[current];
    const states = Object.assign({}, ...changes.slice(0, current + 1));
    for (const card of cards) {
      drawCard(card, states[card.dataset.who], concerns(line)[0] === card.dataset.who);
    }
    showField?.(current, concerns(line)[0]);
    line.setAttribute("aria-current", "step");
    scrubber.value = current;
    byId("position").textContent = `Step ${current} of ${lastStep}`;
    byId("now").textContent = line.querySelector(".line").textContent;
    chart.style.setProperty("--progress", current / Math.max(lastStep, 1));
    reveal(line);
  }

  // The nearest step in a direction whose line passes the test, or else the end in that direction.
  function nearest(direction, wanted = (line) => !line.hidden) {
    let step = current + direction;
    while (step > 0 && step < lastStep && !wanted(lines[step])) step += direction;
    return step;
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    playButton.textContent = "Play";
  }

  function togglePlay() {
    if (timer !== null) return pause();
    if (current === lastStep) show(0);
    playButton.textContent = "Pause";
    timer = setInterval(() => {
      show(nearest(1));
      if (current === lastStep) pause();
    }, STEP_MILLISECONDS);
  }

  function giveUpFocus(control) {
    control.blur();
    host.focus({ preventScroll: true });
  }

  // Goes to a step, or if its line is hidden, to the nearest one that is shown.
  function go(step) {
    pause();
    const before = lines.findLastIndex((line, index) => index <= step && !line.hidden);
    const after = lines.findIndex((line, index) => index >= step && !line.hidden);
    show(after >= 0 && (before < 0 || after - step < step - before) ? after : before);
  }

  function applyFilter() {
    const who = filter.value;
    for (const line of lines) {
      line.hidden = who !== "" && !isHeading(line) && !concerns(line).includes(who);
    }
    for (const card of cards) card.classList.toggle("chosen", card.dataset.who === who);
    for (const drawing of chart.querySelectorAll(".drawing")) {
      const traces = drawing.querySelectorAll('[data-mark="trace"]');
      traces.forEach((trace, index) => trace.classList.toggle("chosen", String(index) === who));
    }
    for (const mark of byId("defeats").children) mark.hidden = lines[mark.value].hidden;
    // Going back keeps the character's next line ahead.
    show(lines[current].hidden ? nearest(-1) : current);
  }

  function follow(who) {
    filter.value = filter.value === who ? "" : who;
    applyFilter();
  }

  function toggleWhy() {
    pause();
    const why = lines[current].querySelector("details");
    if (why) why.open = !why.open;
  }

  const buttons = {
    first: () => go(0),
    back: () => go(nearest(-1)),
    play: togglePlay,
    next: () => go(nearest(1)),
    last: () => go(lastStep),
  };
  const keys = {
    Home: buttons.first,
    ArrowLeft: buttons.back,
    " ": togglePlay,
    ArrowRight: buttons.next,
    End: buttons.last,
    Enter: toggleWhy,
  };
  const shiftedKeys = { ArrowLeft: () => go(nearest(-1, isHeading)), ArrowRight: () => go(nearest(1, isHeading)) };

  for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);
  scrubber.addEventListener("input", () => go(scrubber.valueAsNumber));
  filter.addEventListener("change", applyFilter);

  // The keys that a control keeps for itself while it has the focus.
  const ownKeys = { SELECT: [" ", "Enter", "Home", "End"], BUTTON: [" ", "Enter"], SUMMARY: [" ", "Enter"] };
  // The scrubber's own steps would land on hidden lines.
  const scrubberKeys = { ...keys, ArrowUp: buttons.next, ArrowDown: buttons.back };
  let usesPointer = false;

  host.onkeydown = (event) => {
    usesPointer = false;
    const action = (event.shiftKey ? shiftedKeys : event.target === scrubber ? scrubberKeys : keys)[event.key];
    const kept = ownKeys[event.target.tagName];
    if (action && !kept?.includes(event.key) && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      // Once the keys move through the battle, Enter and Space are the player's too.
      if (kept) giveUpFocus(event.target);
      action();
    }
  };

  filter.addEventListener("pointerdown", () => (usesPointer = true));
  filter.addEventListener("change", () => usesPointer && giveUpFocus(filter));

  // A button that was clicked does not keep Enter and Space. One that was reached by the keyboard does.
  player.addEventListener("click", (event) => {
    const control = event.target.closest("button, summary");
    if (control && event.detail > 0) giveUpFocus(control);
  });

  byId("defeats").addEventListener("click", ({ target }) => target.value && go(Number(target.value)));

  // `toggle` does not bubble, so it is caught on its way down.
  log.addEventListener("toggle", ({ target }) => target.open && target.scrollIntoView({ block: "nearest" }), true);

  log.addEventListener("click", (event) => {
    const line = event.target.closest(".line");
    if (line) go(lines.indexOf(line.closest("li")));
  });

  for (const card of cards) card.addEventListener("click", () => follow(card.dataset.who));

  for (const drawing of chart.querySelectorAll(".drawing")) {
    drawing.addEventListener("click", (event) => {
      const box = drawing.getBoundingClientRect();
      const [left, width] = ["--plot-left", "--plot-width"].map((name) => parseFloat(drawing.style.getPropertyValue(name)));
      go(Math.round(((((event.clientX - box.left) / box.width) * 100 - left) / width) * lastStep));
    });
  }

  show(0);
  return pause;
}

// A page of many battles keeps each in a template, and plays one at a time in its dialog.
const dialog = document.querySelector("dialog");
if (dialog === null) start(document.body);
for (const button of document.querySelectorAll(".watch")) {
  button.addEventListener("click", () => {
    dialog.replaceChildren(byId(`battle-${button.value}`).content.cloneNode(true));
    dialog.showModal();
    dialog.focus();
    dialog.scrollTop = 0;
    dialog.addEventListener("close", start(dialog), { once: true });
    byId("close").addEventListener("click", () => dialog.close());
  });
}
