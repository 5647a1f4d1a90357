// Which batches each batch waited for. A submit with no work of its own only waits or signals, so
// it has no box for an arrow to touch, and the arrow goes through it: from the work before its
// signal, or to the work after its wait.

/** @import {Row} from "./model.js" */

// A program may chain any number of empty submits, which must not take quadratic time to follow.
const MAX_FOLLOWED = 32;

/**
 * @typedef {object} Batch
 * @property {number} submit
 * @property {number} queue
 * @property {boolean} isEmpty
 * @property {number[]} waits the numbers of the batches that it waited on
 * @property {Row} row
 */

/**
 * Sets the `producers` of each row.
 * @param {Batch[]} batches in order of submission
 */
export function linkBatches(batches) {
    /** @type {Map<number, {batch: Batch, sources: number[]}>} */
    const links = new Map();
    /** @type {Map<number, {work: number[], waits: number[]}>} */
    const queues = new Map();
    for (const batch of batches) {
        // What came before in a queue is unknown where the page leaves batches out.
        if (!links.has(batch.submit - 1)) queues.clear();
        const { work, waits } = queues.get(batch.queue) ?? { work: [], waits: [] };
        const all = [...waits, ...batch.waits];
        links.set(batch.submit, { batch, sources: batch.isEmpty ? [...work, ...all] : all });
        const carried = { work, waits: all.slice(-MAX_FOLLOWED) };
        queues.set(batch.queue, batch.isEmpty ? carried : { work: [batch.submit], waits: [] });
    }
    for (const { batch, sources } of links.values()) {
        const reached = new Set(batch.isEmpty ? [] : sources);
        for (const submit of reached) {
            const link = links.get(submit);
            if (link && !link.batch.isEmpty) batch.row.producers.push(link.batch.row);
            else if (link && reached.size < sources.length + MAX_FOLLOWED) {
                link.sources.forEach((source) => reached.add(source));
            }
        }
    }
}
