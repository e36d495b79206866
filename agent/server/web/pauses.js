// The cards of a paused run: its plan, its findings or its draft.
import { members } from "./desk.js";
import { isSaved, keepsCall } from "./edits.js";
import { useState } from "./hooks.js";
import { Sentence } from "./sentence.js";
import { state } from "./state.js";
import { approve, edit, reject } from "./store.js";
import { focusComposer, focusOnce, html, Icon, IconButton, Rendered } from "./ui.js";
import { actionName, language, placeName, t } from "./words.js";

const memberName = (name) => members().find((member) => member.name === name)?.display[language()] ?? name;
const changeAt = (position, changes) => edit(state.card.form.with(position, { ...state.card.form[position], ...changes }));
const removeAt = (position) => edit(state.card.form.toSpliced(position, 1));
const append = (entry) => edit([...state.card.form, { ...entry, isNew: true }]);

export function Pause({ card, outcome, hidden }) {
  const Editor = { plan: Plan, findings: Findings, draft: DraftReview }[card.pause];
  return html`<div hidden=${hidden}><${Editor} key=${card.name} card=${card} outcome=${outcome} /></div>`;
}

function Card({ card, outcome, extra, children }) {
  const decide = (verdict) => (event) => {
    event.preventDefault();
    verdict();
    focusComposer();
  };
  const progress = card.problem ? t("notSaved", card.problem) : card.isEdited && t(isSaved(card) ? "saved" : "saving");
  return html`<form class="card" onSubmit=${decide(approve)} aria-label=${t(`pause.${card.pause}`)}>
    <header><h2>${t(`pause.${card.pause}`)}</h2><p>${t(`hint.${card.pause}`)}</p><output class=${card.problem && "warning"}>${progress}</output></header>
    ${outcome.problem && html`<p class="alert">${outcome.problem}</p>`}
    ${children}
    <footer>
      <span>${extra}</span>
      <button type="button" class="outlined" onClick=${decide(reject)}>${t("reject")}</button>
      <button class="primary">${t("approve")}</button>
    </footer>
  </form>`;
}

const Adder = ({ label, entry }) => html`<button type="button" onClick=${() => append(entry())}><${Icon} name="add" />${label}</button>`;

function Plan({ card, outcome }) {
  const tasks = card.form;
  const blank = () => ({ key: Math.random(), member: members()[0].name, words: "", after: [] });
  return html`<${Card} card=${card} outcome=${outcome} extra=${html`<${Adder} label=${t("addTask")} entry=${blank} />`}>
    ${tasks.map((task, n) => html`<${Task} key=${task.key} task=${task} number=${n + 1}
      waits=${task.after.map((id) => tasks.findIndex((other) => other.id === id) + 1).filter(Boolean)}
      change=${(changes) => changeAt(n, changes)} remove=${() => removeAt(n)} />`)}
  <//>`;
}

function Task({ task, number, waits, change, remove }) {
  const { call } = task;
  const changeCall = (args) => change({ call: { ...call, args }, isChanged: true });
  const chooser = html`<select aria-label=${t("member")} value=${task.member} onChange=${({ target }) => change({ member: target.value })}>
    ${members().map(({ name }) => html`<option value=${name}>${memberName(name)}</option>`)}
  </select>`;
  return html`<section class="task" aria-label=${t("task", number)}>
    <span class="count">${number}</span>
    <div>
      <p class="who">
        ${!task.id && !call ? chooser : html`<b>${memberName(task.member)}</b>`}
        ${waits.length > 0 && html`<span>${t("after", waits.join(", "))}</span>`}
        ${task.status && task.status !== "pending" && html`<span>${actionName(task.status)}</span>`}
      </p>
      ${call?.tool === "pivot" && keepsCall(task)
        ? html`<${Sentence} query=${call.args} change=${changeCall} />`
        : html`<${Worded} task=${task} change=${change} changeCall=${changeCall} />`}
    </div>
    <${IconButton} name="close" label=${t("remove", t("task", number))} onClick=${remove} />
  </section>`;
}

// A task in words, with its call's arguments on request. Words that no longer say what will run are not shown.
function Worded({ task, change, changeCall }) {
  const { call, measures, goal } = task;
  const [isKept, isSql] = [keepsCall(task), call?.tool === "sql"];
  const hasWords = !isKept || (!task.isChanged && goal && !(isSql && goal === measures));
  return html`${hasWords
      ? html`<textarea class="goal" rows="1" aria-label=${t("goal")} placeholder=${t("goal")} value=${task.words}
          ref=${task.isNew ? focusOnce : null} onInput=${({ target }) => change({ words: target.value })} />`
      : html`<p class="says">${isSql ? t("inSql") : t("asBelow", actionName(call.tool))}</p>`}
    ${isKept && hasWords && !isSql && measures !== goal && html`<p class="aside">${measures}</p>`}
    ${isKept && html`<details class="call" open=${(!hasWords && !isSql) || undefined}>
      <summary>${t(isSql ? "showSql" : "details")}</summary><${Fields} values=${call.args} change=${changeCall} />
    </details>`}
    ${call && !isKept && html`<p class="aside">${t("fromWords")}</p>`}`;
}

// Each value keeps its type: a box to tick, a number, text, or a group of those.
function Fields({ values, change }) {
  return Object.entries(values).map(([key, value]) => {
    const put = (next) => change(Array.isArray(values) ? values.with(key, next) : { ...values, [key]: next });
    const name = Array.isArray(values) ? Number(key) + 1 : key.replaceAll("_", " ");
    if (value && typeof value === "object") return html`<fieldset><legend>${name}</legend><${Fields} values=${value} change=${put} /></fieldset>`;
    const field = {
      boolean: () => html`<input type="checkbox" checked=${value} onChange=${({ target }) => put(target.checked)} />`,
      number: () => html`<input type="number" step="any" required defaultValue=${value} onInput=${({ target }) => target.value && put(target.valueAsNumber)} />`,
    }[typeof value];
    return html`<label>${name}${field?.() ?? html`<textarea rows="1" spellcheck=${false} value=${value ?? ""} onInput=${({ target }) => put(target.value)} />`}</label>`;
  });
}

// Evidence is unticked under every finding that has it. `struck` remembers where it can go back.
function tick(id, isTicked) {
  const [from, to] = isTicked ? ["struck", "evidence"] : ["evidence", "struck"];
  const moved = (finding) => ({ ...finding, [from]: finding[from].filter((other) => other !== id), [to]: [...finding[to], id] });
  edit(state.card.form.map((finding) => (finding[from].includes(id) ? moved(finding) : finding)));
}

function Findings({ card, outcome }) {
  const blank = () => ({ task: "", member: "", goal: t("ownFinding"), evidence: [], struck: [], output: "", isWritten: true });
  const evidence = (finding) => ({ id, source, locator, text }) => html`<div class="evidence">
    <label>
      <input type="checkbox" checked=${finding.evidence.includes(id)} onChange=${({ target }) => tick(id, target.checked)} />
      <b>${source}</b><span class="about">${placeName(locator)}</span>
    </label>
    <p tabindex="0">${text}</p>
  </div>`;
  return html`<${Card} card=${card} outcome=${outcome} extra=${html`<${Adder} label=${t("addFinding")} entry=${blank} />`}>
    ${card.form.map((finding, n) => html`<section class="finding">
      <p class="who">
        ${finding.member
          ? html`<b>${memberName(finding.member)}</b><span>${finding.goal}</span>`
          : html`<b>${finding.goal}</b><${IconButton} name="close" label=${t("removeFinding")} onClick=${() => removeAt(n)} />`}
      </p>
      ${finding.problem && html`<p class="aside">${finding.problem}</p>`}
      ${finding.isWritten && html`<textarea aria-label=${t(finding.member ? "output" : "ownOutput")} value=${finding.output}
        ref=${finding.isNew ? focusOnce : null} onInput=${({ target }) => changeAt(n, { output: target.value })} />`}
      ${outcome.evidence.filter(({ id }) => [...finding.evidence, ...finding.struck].includes(id)).map(evidence(finding))}
    </section>`)}
  <//>`;
}

function DraftReview({ card, outcome }) {
  const [isOpened, setOpened] = useState(false);
  const isEditing = isOpened || card.isEdited;
  const opener = !isEditing && html`<button type="button" onClick=${() => setOpened(true)}>${t("editDraft")}</button>`;
  return html`<${Card} card=${card} outcome=${outcome} extra=${opener}>
    <section class="finding">
      ${outcome.faults.map((fault) => html`<p class="alert">${fault}</p>`)}
      ${isEditing
        ? html`<textarea rows="8" aria-label=${t("editDraft")} ref=${isOpened ? focusOnce : null} value=${card.form} onInput=${({ target }) => edit(target.value)} />`
        : html`<${Rendered} markup=${outcome.html} />`}
    </section>
  <//>`;
}
