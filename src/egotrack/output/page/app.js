// The study in view, and which of its pages is shown. The scripts of this folder are joined into one.
'use strict';

// Where resources come from: load(path) promises JSON, and picture(path) gives an address. A drawing waits for ready().
let source;
// What the review page adds to the report. Each member gives a piece of the page, or nothing.
const editor = {};
// Each gives its content from the numbers in the address, as in #/person/3, or nothing if there is no such thing.
const pages = {};

let study, personByNumber;
let arriving = [];  // What the page that is being drawn still waits for.
let drawings = 0;
const scrolledTo = new Map();

const main = document.createElement('main');
const nav = document.createElement('nav');

function setStudy(contents) {
  study = contents;
  personByNumber = new Map(study.people.map((person) => [person.number, person]));
}

function place() {
  const [name, ...numbers] = location.hash.slice(2).split('/');
  return {name: name || 'overview', numbers: numbers.map(Number)};
}

function drawNav() {
  const section = {person: 'people', encounter: 'people', day: 'days'}[place().name] ?? place().name;
  const links = editor.links?.() ?? [
    {name: 'overview', label: 'Overview'},
    {name: 'people', label: 'People'},
    {name: 'days', label: 'Days'},
    study.pairs.length > 0 && {name: 'pairs', label: 'Look-alikes', count: study.pairs.length},
    {name: 'about', label: 'About'},
  ];
  fill(nav, h('b.brand', 'egotrack'),
       links.filter(Boolean).map(({name, label, count, key}) => h(
           'a', {href: `#/${name}`, 'aria-current': name === section && 'page', 'data-key': key},
           label, count > 0 && h('span.count', count), key && h('kbd', key))),
       editor.navTools?.());
}

// The old page stays until the new one is whole, so nothing flickers or jumps. False if a later drawing overtook it.
async function draw() {
  const drawing = ++drawings;
  main.ariaBusy = 'true';
  await source.ready();
  const {name, numbers} = place();
  arriving = [];
  const content = (Object.hasOwn(pages, name) && pages[name](...numbers)) ||
      [h('h1', 'Not in this study'), h('p.lead', 'It may have been merged. ', h('a', {href: '#/people'}, 'See everyone'))];
  await Promise.allSettled(arriving);
  if (drawing !== drawings) return false;
  drawNav();
  fill(main, content);
  document.title = `${main.querySelector('h1').textContent} · egotrack`;
  editor.drawn?.();
  main.ariaBusy = 'false';
  return true;
}

async function arrive(top) {
  if (!await draw()) return;
  scrollTo(0, top ?? 0);
  main.focus({preventScroll: true});
  if (top === undefined) main.querySelector('.target')?.scrollIntoView();
}

async function start(from) {
  source = from;
  setStudy(await source.load('contents'));
  main.tabIndex = -1;
  document.body.append(nav, main);
  history.scrollRestoration = 'manual';
  addEventListener('hashchange', ({oldURL, newURL}) => {
    scrolledTo.set(oldURL, scrollY);
    // Only a page that was visited before has a state, so Back returns to the same spot and a link to the top.
    arrive(history.state ? scrolledTo.get(newURL) : undefined);
    history.replaceState('visited', '');
  });
  history.replaceState('visited', '');
  await arrive();
}
