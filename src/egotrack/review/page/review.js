// The review page's link to egotrack, which keeps every change and works out what follows from it.

const toast = h('div.toast', {role: 'status'});
let toastTimer;
let isCodedSinceLoading = false;

function tell(words, isTrouble = false) {
  fill(toast, h('p', {class: isTrouble && 'trouble', onclick: () => fill(toast)}, h('bdi', words)));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(toast), isTrouble ? 20000 : 5000);
}

// Every failure is told, whoever asked.
async function ask(path, options) {
  const response = await fetch(path, options).catch(() => null);
  if (response?.ok) return response.json();
  const why = await response?.text() ?? 'egotrack review has stopped. Start it again, and open the new address.';
  tell(why, true);
  throw new Error(why);
}

// Another command, or another tab, may have changed the study.
async function refresh() {
  if (place().name === 'check') return;
  try {
    if (isCodedSinceLoading || await ask('revision') !== study.revision) setStudy(await ask('contents'));
    isCodedSinceLoading = false;
  } catch {
    // The cause has been told, and what was loaded before can still be looked at.
  }
}

// After a merge, the page's person may go by another number.
function follow({persons}) {
  const {name, numbers: [number]} = place();
  if (!['person', 'encounter'].includes(name) || pages[name](...place().numbers)) return;
  const heir = [number, ...persons].find((one) => personByNumber.has(one));
  history.replaceState('visited', '', heir ? `#/person/${heir}` : '#/people');
}

// One change at a time. A click meanwhile is on a page that is about to go.
async function change(path, what) {
  if (main.ariaBusy === 'true') return;
  main.ariaBusy = 'true';
  const stops = () => [...main.querySelectorAll('[data-stop]')];
  const stop = stops().indexOf(document.activeElement);
  try {
    const body = JSON.stringify({revision: study.revision, ...what});
    const receipt = await ask(path, {method: 'POST', headers: {'Content-Type': 'application/json'}, body});
    if (path === 'code') {
      isCodedSinceLoading = true;
    } else {
      setStudy(await ask('contents'));
      follow(receipt);
      tell(receipt.description);
    }
  } finally {
    await draw();
    (stops()[stop] ?? main).focus({preventScroll: true});
  }
}

const edit = (what) => change('edit', what);

editor.links = () => [
  {name: 'overview', label: 'Overview', key: 'o'},
  {name: 'questions', label: 'Questions', key: 'q', count: study.open_questions},
  {name: 'people', label: 'People', key: 'p'},
  {name: 'days', label: 'Days', key: 'd'},
  study.pairs.length > 0 && {name: 'pairs', label: 'Look-alikes', key: 'l', count: study.pairs.length},
  {name: 'check', label: 'Check', key: 'c'},
  {name: 'decisions', label: 'Decisions', key: 'h', count: study.decisions.length},
  {name: 'about', label: 'About', key: 'a'},
];

editor.navTools = () => [
  place().name !== 'check' && action('Undo', 'u', () => edit({kind: 'undo'}), {disabled: study.decisions.every(({standing}) => standing === 'undone')}),
  h('p.soft', h('kbd', 'j'), h('kbd', 'k'), ' move', h('br'), h('kbd', 'Enter'), ' open ', h('kbd', 'Space'), ' tick'),
];

editor.drawn = () => {
  showSelection();
  document.body.append(selectionBar);
};

document.body.append(toast);
start({ready: refresh, load: ask, picture: (path) => `${path}?${study.revision}`});
