#include "layer/submission/own_stamps.h"

#include "layer/device/device.h"

void own_stamps_init(struct own_stamps *stamps, const struct family *family, uint32_t place)
{
    static const enum event_type types[] = {EVENT_AFTER_COPIES, EVENT_BEFORE_RESETS, EVENT_START};
    stamps->first_query = place * OWN_STAMP_QUERIES;
    stamps->side_queries = OWN_SIDE_STAMPS * family->device->stamp_repeats;
    stamps->list.events.items = stamps->events;
    stamps->list.events.count = stamps->list.events.capacity = OWN_STAMP_COUNT;
    uint32_t first = family->on_host ? OWN_START : 0;
    for (uint32_t i = first; i < OWN_STAMP_COUNT; i++)
        stamps->events[i] = (struct event){.type = i <= OWN_START ? types[i] : EVENT_STAMP,
                                           .query = (i - first) * family->device->stamp_repeats};
}
