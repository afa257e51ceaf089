// A report holds its resources in elements that are named by their paths.

const embedded = (path) => document.getElementById(path)?.textContent;

// Everyone's best face comes before this script, and the other pictures after it. So the first screen waits for none of those.
const wholeFile = new Promise((done) => addEventListener('DOMContentLoaded', done));

start({
  ready: () => ['overview', 'people', 'days', 'about'].includes(place().name) || wholeFile,
  load: async (path) => embedded(path) && JSON.parse(embedded(path)),
  picture: embedded,
});
