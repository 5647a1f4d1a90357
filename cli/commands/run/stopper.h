/* Ends a program once its window is measured, or once it is clear that it never will be. */
#ifndef VKLAP_CLI_COMMANDS_RUN_STOPPER_H
#define VKLAP_CLI_COMMANDS_RUN_STOPPER_H

#include "cli/commands/run/milestones.h"

#include <stdint.h>

/* Set `milestones`, and leave the rest zero. */
struct stopper {
    const struct milestones *milestones;
    bool stopping;
    uint64_t polls; /* since it began to stop the program */
    /* Once stopping, a pidfd of the measured process if that is not the child; else -1. */
    int measured;
};

/* A child_watcher, whose context is the stopper. */
void stopper_watch(void *context, pid_t child);

/* Call it after the child's end. True if that end was the stopper's doing. */
bool stopper_finish(struct stopper *stopper);

#endif
