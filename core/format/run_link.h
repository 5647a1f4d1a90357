/* What `vklap run` and the layer in the program that it starts tell each other. */
#ifndef VKLAP_CORE_FORMAT_RUN_LINK_H
#define VKLAP_CORE_FORMAT_RUN_LINK_H

#define LAYER_NAME "VK_LAYER_VKLAP_profiler"

/* Shared by the processes of one run. Without it, each process is a run of its own. */
#define RUN_ID_VARIABLE "VKLAP_RUN_ID"
/* The ids of one command's repeats differ only after this. */
#define RUN_REPEAT_MARK '.'
/* In the id of a run that is made twice, timed and then counted. */
#define RUN_ANNOTATE_MARK "-annotate"

/* KEY=VALUE items, one on each line. Each becomes the row tag_KEY of capture.csv. */
#define RUN_TAGS_VARIABLE "VKLAP_TAGS"

/* An existing file, to which the layer appends one line for each milestone below: its word, the
 * process id and any detail, with spaces between. */
#define RUN_PROGRESS_VARIABLE "VKLAP_RUN_PROGRESS"

#define RUN_PROGRESS_INSTANCE "instance" /* the layer is in a Vulkan instance */
#define RUN_PROGRESS_DISABLED "disabled" /* the same, but turned off */
#define RUN_PROGRESS_DEVICE "device"     /* a device was created */
#define RUN_PROGRESS_CAPTURE "capture"   /* the detail is the folder */
#define RUN_PROGRESS_FAILED "failed"     /* the detail is why there is no capture */

/* The detail is a capture's GPU by its PCI address, a space, and its folder. The address is told
 * only here, since captures get shared. */
#define RUN_PROGRESS_GPU "gpu"
#define PCI_ADDRESS_BYTES 40 /* as sysfs has it: 0000:03:00.0 */

/* The window has closed and its capture is complete. */
#define RUN_PROGRESS_WINDOW_DONE "measured"

/* Reports a milestone, if `vklap run` is listening. `detail` may be NULL. Any thread may
 * call it. */
void run_progress(const char *milestone, const char *detail);

/* A device has submitted or compiled something. That happens at any moment of the program's, so no
 * descriptor is opened for it: the file gets a second name instead, with this ending. */
#define RUN_PROGRESS_WORK_ENDING ".work"
void run_progress_work(void);

#endif
