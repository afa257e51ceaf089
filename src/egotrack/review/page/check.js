// Coding a random sample of frames. Nothing that egotrack found is shown here.

const kGoodSample = 100;
const kCodes = [
  ['nobody', 'Nobody', '0'],
  ['one_companion', 'One companion', '1'],
  ['group', 'Two or more', '2'],
  ['passers_by', 'Only passers-by', '3'],
  ['cannot_tell', 'Cannot tell', '4'],
];

async function codingCard({revision, coded, next, last}) {
  const say = ({recording, frame}, code) => () => change('code', {revision, recording, frame, code});
  const back = action('Back', 'Backspace', say(last ?? {}, 'none'), {disabled: !last});
  const progress = h('p.tools', h('progress', {max: kGoodSample, value: coded}),
                     h('span.soft.coded', coded < kGoodSample ? `${coded} of ${kGoodSample} coded` : `${coded} coded. More narrow the intervals.`),
                     back, coded > 0 && h('a.button', {href: '#/about', class: coded >= kGoodSample && 'chief'}, 'See the outcome'));
  if (!next) return [progress, h('div.panel.done', h('h2', coded > 0 ? 'Every usable frame is coded' : 'This study has no usable frame'))];

  const {recording, frame, neighbours} = next;
  const {view, picture} = await fullFrame(recording, frame);
  const neighbour = (other) => h('div', other !== null && shaped(view, image(`full/${recording}/${other}`)));
  return [
    h('p.tools.codes', kCodes.map(([code, label, key]) => action(label, key, say(next, code), {disabled: code !== 'cannot_tell' && !picture.src}))),
    h('div.coding', {'data-recording': recording, 'data-frame': frame},
      h('div', h('p.soft', 'Just before'), picture.src && neighbours.slice(0, 2).map(neighbour)),
      h('div.screen', shaped(view, picture)),
      h('div', h('p.soft', 'Just after'), picture.src && neighbours.slice(2).map(neighbour))),
    progress,
  ];
}

pages.check = () => {
  const card = h('div.stack');
  return [
    h('h1', 'Who is with the wearer?'),
    h('p.lead', 'Judge the moment of the large picture, which was drawn at random. A companion spends time with the wearer, even if they ' +
                'are out of this picture. Reflections, screens and posters are nobody. What egotrack found stays hidden here.'),
    whenLoaded('check', card, async (check) => fill(card, await codingCard(check))),
  ];
};
