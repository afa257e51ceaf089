// A dialog with a line to type in, and choices that follow what is typed.

// `choicesFor(text)` gives a list of {label, choose}. Enter takes the marked one, and the arrows move the mark.
function choose(title, placeholder, text, choicesFor) {
  const kMostChoices = 60;
  const list = h('div.choices', {role: 'listbox', id: 'choices', tabindex: -1});
  let marked = 0;

  function mark(index) {
    marked = Math.max(0, Math.min(index, list.children.length - 1));
    for (const choice of list.children) choice.setAttribute('aria-selected', choice === list.children[marked]);
    list.children[marked]?.scrollIntoView({block: 'nearest'});
    input.setAttribute('aria-activedescendant', `choice-${marked}`);
  }

  function offer() {
    fill(list, choicesFor(input.value.trim()).filter(Boolean).slice(0, kMostChoices).map((choice, index) =>
        h('div', {role: 'option', id: `choice-${index}`, onclick: () => { dialog.close(); choice.choose(); }}, choice.label)));
    mark(0);
  }

  function onkeydown(event) {
    const press = {ArrowDown: () => mark(marked + 1), ArrowUp: () => mark(marked - 1), Enter: () => list.children[marked]?.click()}[event.key];
    if (!press || event.isComposing) return;
    event.preventDefault();
    press();
  }

  const input = h('input', {type: 'text', role: 'combobox', 'aria-controls': 'choices', 'aria-label': placeholder, autocomplete: 'off',
                            placeholder, value: text, oninput: offer, onkeydown});
  const dialog = h('dialog', {onclose: () => dialog.remove(), onclick: ({target}) => target === dialog && dialog.close()},
                   h('div', h('h2', title), input, list, h('p.soft', h('kbd', '↑'), h('kbd', '↓'), ' move ', h('kbd', 'Enter'), ' choose ', h('kbd', 'Esc'), ' cancel')));
  document.body.append(dialog);
  dialog.showModal();
  input.select();
  offer();
}

const personChoice = (person, remark) => [
  avatar(person), h('span', h('b', h('bdi', person.label)), h('span.soft', remark ?? `${person.in_view} in view`)),
  portraits(person.portraits.slice(1, 4)),
];

// Anyone but `person`, with those who look like them first.
function chooseOther(title, person, use) {
  const alike = lookAlikesOf(person);
  const others = [...new Set([...alike, ...study.people])].filter((other) => other !== person);
  choose(title, 'Find a name, role or number', '', (text) => others.filter((other) => matches(other, text))
      .sort((a, b) => (`${b.number}` === text) - (`${a.number}` === text)).slice(0, 60)
      .map((other) => ({label: personChoice(other, alike.includes(other) ? 'looks alike' : undefined), choose: () => use(other)})));
}
