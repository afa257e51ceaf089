// A report holds its resources in elements that are named by their paths.

const embedded = (path) => document.getElementById(path)?.textContent;

start({
  load: async (path) => embedded(path) && JSON.parse(embedded(path)),
  picture: embedded,
});
