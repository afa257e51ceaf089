// Picking tracks and single faces that were given to the wrong person.

const selectionBar = h('div.selection', {role: 'toolbar', 'aria-label': 'The selection'});

const pickedControls = () => [...main.querySelectorAll('[data-part]')].filter((control) => control.checked);
const partOf = (control) => JSON.parse(control.dataset.part);  // A recording, a track, and perhaps a frame.

function showSelection() {
  const parts = pickedControls().map(partOf);
  if (parts.length === 0) return fill(selectionBar);
  const person = ownerOf(...parts[0]);
  const tracks = parts.filter((part) => part.length === 2), sightings = parts.filter((part) => part.length === 3);
  const say = (kind, others = []) => edit({kind, person: person.number, others, tracks, sightings});
  const size = [[tracks, 'track'], [sightings, 'face']].filter(([some]) => some.length > 0)
      .map(([some, word]) => `${some.length} ${word}${some.length > 1 ? 's' : ''}`).join(' and ');
  fill(selectionBar, h('span', h('b', size), ' of ', h('bdi', person.label)),
       action('Split off', 's', () => say('split'), {class: 'chief'}),
       action('Give to…', 'g', () => chooseOther('Who is this?', person, (other) => say('split', [other.number]))),
       action('Not a person', 'x', () => say('not_a_person')),
       action('Clear', 'Escape', () => {
         for (const control of pickedControls()) control.checked = false;
         showSelection();
       }));
}

// A selection is of one person, so a pick of someone else begins a new one.
function pick({target}) {
  for (const control of pickedControls()) control.checked = ownerOf(...partOf(control)) === ownerOf(...partOf(target));
  showSelection();
}

const picker = (part, attributes) => h('input', {type: 'checkbox', 'data-part': JSON.stringify(part), onchange: pick, ...attributes});

editor.hint = 'Is one of these someone else? Tick the track, or click single faces.';
editor.track = (recording, track) => picker([recording, track], {'aria-label': 'Select the track', 'data-stop': true});
editor.face = (picture, recording, track, frame) => h('label', picker([recording, track, frame], {'aria-label': 'Select the face'}), picture);
