// The URLs of views and of the API.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Parameters */

/**
 * A path with those of the parameters that have a value.
 * @param {string} path
 * @param {Parameters} [parameters]
 */
export function address(path, parameters = {}) {
  const given = Object.entries(parameters).filter(([, value]) => value != null && value !== "");
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  // Every key starts with a tilde, which needs no escape.
  return query ? `${path}?${query.replaceAll("%7E", "~")}` : path;
}

/**
 * The named parameters of the view on show.
 * @param {string[]} names
 * @returns {Record<string, string>}
 */
export function chosen(...names) {
  const all = [...new URLSearchParams(location.search)];
  return Object.fromEntries(all.filter(([name, value]) => value && names.includes(name)));
}

/** What decides the clusters and their copies to keep. Views that lead to each other must agree on it. */
export function grouping() {
  return chosen("keep", "threshold");
}

/**
 * The view on show, with some parameters changed.
 * @param {Parameters} changes
 */
export function varied(changes) {
  return address(location.pathname, {
    ...Object.fromEntries(new URLSearchParams(location.search)),
    ...changes,
  });
}

/**
 * @param {{key: string}} item
 * @param {Parameters} [parameters]
 */
export function itemPage(item, parameters) {
  return address(`/items/${item.key}`, { ...grouping(), ...parameters });
}

/**
 * @param {{key: string}} item
 * @param {{key: string}} query
 */
export function pairPage(item, query) {
  return address("/pair", {
    item: item.key,
    query: query.key,
    ...chosen("measure", "normalize"),
    ...grouping(),
  });
}

/** @param {string} hash The cluster's id, or the hash of any member. */
export function clusterPage(hash) {
  return address(`/clusters/${hash}`, grouping());
}

/**
 * The API's route for an item, or for some of its media.
 * @param {string} key
 * @param {string} [part]
 */
export function itemRoute(key, part) {
  return `/api/items/${encodeURIComponent(key)}${part ? `/${part}` : ""}`;
}
