// The small parts that pages are made of.

const isShown = (child) => child !== false && child !== undefined && child !== null && child !== '';

// A string always becomes text, never markup.
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isShown));
  return element;
}

// h('a.card', {href, style: {...}, onclick}, children...). The attributes may be left out.
function h(selector, ...children) {
  const [tag, ...classes] = selector.split('.');
  const isDrawn = tag === 'svg' || tag === 'path';
  const element = isDrawn ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  const {style = {}, class: more, ...attributes} = children[0]?.constructor === Object ? children.shift() : {};
  for (const name of [classes, more].flat().filter(Boolean)) element.classList.add(name);
  for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.slice(2), value);
    else if (isShown(value)) element.setAttribute(name, value);
  }
  return fill(element, children);
}

// Fills the element once the resource is there.
function whenLoaded(path, element, use) {
  arriving.push(source.load(path).then(use));
  return element;
}

const unfolded = new Map();

// A long list, a part at a time. How far it was unfolded outlasts a new drawing of the page.
function unfolding(name, container, items, step, drawItem, atLeast = 0) {
  const key = `${location.hash} ${name}`;
  const more = h('button.more', {onclick: () => unfold(shown + 4 * step)});
  let shown = 0;
  function unfold(count) {
    container.append(...items.slice(shown, count).map(drawItem));
    unfolded.set(key, count);
    shown = Math.min(count, items.length);
    more.hidden = shown === items.length;
    more.textContent = `Show more (${items.length - shown} left)`;
  }
  unfold(Math.max(unfolded.get(key) ?? step, atLeast));
  return [container, more];
}

const section = (title, lead, ...content) => h('section', h('h2', title), lead && h('p.lead', lead), content);
const countOf = (items) => h('small', items.length);
const doubtBadge = (doubt) => doubt && h('span.doubt', doubt);
const legend = (...entries) => h('p.legend', entries.filter(Boolean).map(([style, label]) => h('span', h('i', {class: style}), label)));

const isCompany = (person) => person.kind === 'companion' || person.kind === 'passer-by';
const ofKind = (...kinds) => study.people.filter((person) => kinds.includes(person.kind));
const personAddress = (person) => `#/person/${person.number}`;
const encounterAddress = (person, {recording, begin}) => `#/encounter/${person.number}/${recording}/${begin}`;

// The golden angle keeps any few consecutive numbers far apart. What counts as nobody is grey.
const colourOf = (person) => ({'--hue': (person.number * 137 + 120) % 360, '--chroma': isCompany(person) ? 0.14 : 0});

const personLink = (person) =>
    h('a.who', {href: personAddress(person), style: colourOf(person)}, avatar(person), h('bdi', person.label));
