// An encounter frame by frame, and beyond its ends, which can be moved.

// A frame as large as the footage has it. It is decoded before it is shown, so that boxes never lie on another frame.
async function fullFrame(recording, frame) {
  const picture = h('img', {alt: '', src: source.picture(`full/${recording}/${frame}`)});
  const [view, isThere] = await Promise.all([source.load(`frame/${recording}/${frame}`), picture.decode().then(() => true, () => false)]);
  const why = view.label === 'Withdrawn' ? 'This was withdrawn.' : 'No picture: the footage is not at hand, or cannot be read.';
  return {view, picture: isThere ? picture : h('p.absent', why)};
}

const stagedAt = new Map();  // By address. An edit draws the page again, and the frame must stay.
addEventListener('hashchange', () => stagedAt.clear());
main.addEventListener('click', ({target}) => {
  const frame = !target.closest('a') && target.closest('.photos.large [data-frame]')?.dataset.frame;
  const slider = main.querySelector('.stage input');
  if (!frame || !slider) return;
  slider.value = frame;
  slider.dispatchEvent(new Event('input'));
  scrollTo(0, 0);
});

function stageActions(person, encounter, frame, view) {
  const {recording, begin, end} = encounter;
  const move = (ends) => () => edit({kind: 'move_ends', person: person.number, encounter: person.encounters.indexOf(encounter), begin, end, ...ends});
  const box = view.boxes.find(({track}) => ownerOf(recording, track) === person);
  const split = (part) => () => edit({kind: 'split', person: person.number, [part]: [[recording, box.track, frame]]});
  return [
    action('It starts here', '[', move({begin: frame}), {disabled: frame === begin || frame >= end}),
    action('It ends here', ']', move({end: frame + 1}), {disabled: frame === end - 1 || frame < begin}),
    action('Someone else here', 'e', split('sightings'), {disabled: !box}),
    action('…and for the rest of this track', 'f', split('onwards'), {disabled: !box}),
  ];
}

editor.encounter = (person, encounter) => {
  const {recording, begin, end} = encounter;
  const {frames, unit} = study.recordings[recording];
  const margin = Math.max(end - begin, unit === 'photo' ? 20 : 300);
  const first = Math.max(begin - margin, 0), last = Math.min(end + margin, frames) - 1;
  const along = (frame) => `${100 * (frame - first) / (last + 1 - first)}%`;
  const slider = h('input', {type: 'range', min: first, max: last, value: stagedAt.get(location.hash) ?? encounter.photos[0] ?? begin,
                             'aria-label': `The ${unit} in view`, style: {'--begin': along(begin), '--end': along(end)}, oninput: show});
  const screen = h('div.screen'), caption = h('p.caption'), actions = h('p.tools');

  // One frame is fetched at a time, so a dragged slider skips frames and never lags.
  let isFetching = false;
  async function show() {
    stagedAt.set(location.hash, slider.valueAsNumber);
    for (const button of actions.children) button.disabled = true;
    if (isFetching) return;
    isFetching = true;
    const frame = slider.valueAsNumber;
    const {view, picture} = await fullFrame(recording, frame).finally(() => isFetching = false);
    fill(screen, shaped(view, picture, boxesOf(recording, view, person)));
    fill(caption, view.label, h('span.soft', frame < begin ? 'before the encounter' : frame >= end ? 'after the encounter' : 'in the encounter'));
    if (frame !== slider.valueAsNumber) return show();
    fill(actions, stageActions(person, encounter, frame, view));
  }
  const step = (frames) => () => {
    slider.valueAsNumber += frames;
    show();
  };
  const leap = unit === 'photo' ? 10 : 30;
  arriving.push(show());
  return h('div.stage', {style: colourOf(person)}, screen, slider,
           h('div.steps', action(`−${leap}`, ',', step(-leap)), action('', 'ArrowLeft', step(-1), {'aria-label': 'Earlier'}), caption,
             action('', 'ArrowRight', step(1), {'aria-label': 'Later'}), action(`+${leap}`, '.', step(leap))),
           actions);
};
