// How the numbers were made, and how far they can be trusted.

const tableRow = (tag, cells) => h('tr', cells.map((cell) => h(tag, cell)));

function table(name, header, rows) {
  const [body, more] = unfolding(name, h('tbody'), rows, 50, (row) => tableRow('td', row));
  return h('div.panel', h('div.scroll', h('table', h('thead', tableRow('th', header)), body)), more);
}

function checkTable() {
  const cell = (estimate) => estimate ? [h('b', estimate[0]), ' ', h('span.soft', `(${estimate[1]})`)] : h('span.soft', 'no case yet');
  return [
    table('check', ['', 'Precision', 'Recall', 'Kappa', 'Bias'],
          study.check.rows.map(({label, precision, recall, kappa, bias}) => [label, ...[precision, recall, kappa, bias].map(cell)])),
    h('p.lead', 'Precision is how much of the time that egotrack found was right, and recall how much of the true time it found. ' +
                'Kappa is agreement beyond chance. Bias is egotrack’s total less the coder’s. In brackets are 95% confidence intervals.'),
  ];
}

pages.about = () => [
  h('h1', 'About these numbers'),
  h('p.lead', 'Each photo or frame stands for the time until the next, and a pause adds nothing. “Nobody seen” means that nobody was ' +
              'found in the picture: the camera sees only what is in front of the wearer. The same results are in people.csv, ' +
              'encounters.csv, events.csv and sightings.csv.'),
  study.pictures === 'thinned' && h('p.lead', 'This study is large, so the report holds only some of its pictures.'),
  section('The check', study.check?.sample ?? 'Nobody has checked these results against the footage yet. That is done in egotrack review.',
          study.check && checkTable()),
  study.about.tables.map(({title, header, rows}) => section([title, countOf(rows)], null, table(title, header, rows))),
  section('Version, models and settings', null,
          h('dl.panel.settings', study.about.settings.map(([name, value]) => h('div', h('dt', name), h('dd', value))))),
];
