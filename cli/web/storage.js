// Choices that the browser remembers.

/** @typedef {Record<string, [unknown, unknown]>} Changes for each setting, its default and value */

/**
 * @param {string} key
 * @returns {Changes}
 */
function load(key) {
    try {
        return JSON.parse(localStorage.getItem(key) ?? "{}") ?? {};
    } catch {
        return {};
    }
}

/**
 * @param {string} key
 * @param {Changes} changes
 */
function save(key, changes) {
    try {
        localStorage.setItem(key, JSON.stringify(changes));
    } catch {
        // A sandboxed attachment has no storage. The change lasts until the page is closed.
    }
}

/**
 * A change lasts until the default that it replaced is itself changed, as in the INI file.
 * @template {object} Values
 */
export class Remembered {
    /**
     * @param {string[]} owner such as a program and one of its views
     * @param {Values} defaults
     */
    constructor(owner, defaults) {
        this.key = `vklap:${JSON.stringify(owner)}`;
        this.defaults = defaults;
        this.changes = load(this.key);
    }

    /**
     * @template {keyof Values & string} Name
     * @param {Name} name
     * @returns {Values[Name]}
     */
    get(name) {
        const fallback = this.defaults[name];
        const change = this.changes[name];
        const holds = change?.[0] === (fallback ?? null);
        return holds ? /** @type {Values[Name]} */ (change[1]) : fallback;
    }

    /**
     * @template {keyof Values & string} Name
     * @param {Name} name
     * @param {Values[Name]} value
     */
    set(name, value) {
        this.changes[name] = [this.defaults[name] ?? null, value];
        // Another open page may have stored other changes since this one was loaded.
        save(this.key, { ...load(this.key), [name]: this.changes[name] });
    }

    reset() {
        this.changes = {};
        save(this.key, {});
    }
}
