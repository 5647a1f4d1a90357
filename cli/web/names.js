// How a name is shown: with short formats, and cut so that it still differs from its like.

const PASS = /\b(pass \d+x\d+ )([A-Z0-9_*+]+)/g;

/**
 * By the rules of cli/support/short_formats.c, so that the page and the terminal agree.
 * @param {string} format such as R16G16B16A16_SFLOAT, which becomes RGBA16F
 */
function shortFormat(format) {
    const evenChannels = /^[RGBA](\d+)(?:[RGBA]\1)+(?=_)/;
    return format
        .replace(/^X8_D24/, "D24")
        .replace(evenChannels, (channels, bits) => channels.replace(/\d/g, "") + bits)
        .replace(/_UNORM|_PACK(8|16|32)/g, "")
        .replace("_SFLOAT", "F")
        .replace("_UFLOAT", "UF")
        .replace("_S8_UINT", "S8");
}

/**
 * The text with the formats of any unnamed pass in it made short.
 * @param {string} text
 */
export function withShortFormats(text) {
    return text.replace(PASS, (_, area, formats) => area + formats.replace(/\w+/g, shortFormat));
}

/**
 * For each name, the places at which some other name parts from it.
 * @param {string[]} names
 */
function findForks(names) {
    const sorted = [...new Set(names)].sort();
    /** @type {Map<string, Set<number>>} */
    const forks = new Map(sorted.map((name) => [name, new Set()]));
    for (const order of [sorted, sorted.toReversed()]) {
        /** @type {number[]} */
        let places = [];
        for (let i = 1; i < order.length; i++) {
            const [before, letters] = [[...order[i - 1]], [...order[i]]];
            let shared = 0;
            while (shared < letters.length && letters[shared] === before[shared]) shared++;
            places = [...places.filter((place) => place < shared), shared];
            for (const place of places) forks.get(order[i])?.add(place);
        }
    }
    return forks;
}

/**
 * The letters near those places, with an ellipsis for each stretch between them.
 * @param {string[]} letters
 * @param {number[]} places in order
 * @param {number} reach
 */
function around(letters, places, reach) {
    const kept = [];
    let next = 0;
    for (const place of places) {
        // An ellipsis for one letter would save nothing.
        const from = place - reach > next + 1 ? place - reach : next;
        if (from > next) kept.push("…");
        next = place + reach + 1;
        kept.push(...letters.slice(from, next));
    }
    return next < letters.length ? [...kept, "…"] : kept;
}

/**
 * Gives a function that cuts a text to a length. It keeps both ends and, if the text is one of
 * these names, the places where it differs from the others.
 * @param {string[]} names
 * @returns {(text: string, length: number) => string}
 */
export function shortener(names) {
    /** @type {ReturnType<typeof findForks> | undefined} */
    let forks;
    return (text, length) => {
        const letters = [...text];
        if (letters.length <= length) return text;
        forks ??= findForks(names);
        const places = [0, ...(forks.get(text) ?? []), letters.length - 1].sort((a, b) => a - b);
        // Where there is no room for all, the later forks matter more: they part closer names.
        while (places.length > 2 && around(letters, places, 1).length > length) places.splice(1, 1);
        let reach = 0;
        while (around(letters, places, reach + 1).length <= length) reach++;
        return around(letters, places, reach).join("");
    };
}
