/* What the doctor prints, on stdout. */
#ifndef VKLAP_CLI_COMMANDS_DOCTOR_FINDINGS_H
#define VKLAP_CLI_COMMANDS_DOCTOR_FINDINGS_H

#include <stdint.h>

struct doctor {
    const char *program; /* or NULL */
    uint64_t timeout_s;
    unsigned problems;
};

#define PRINTS(index) __attribute__((format(printf, index, (index) + 1)))

void finding_heading(const char *format, ...) PRINTS(1);

void finding_good(const char *format, ...) PRINTS(1);

/* Neither good nor bad. */
void finding_fact(const char *format, ...) PRINTS(1);

/* May cost measurements, or may be just what the user wants. */
void finding_warning(const char *format, ...) PRINTS(1);

/* Follow each with a cure. */
void finding_problem(struct doctor *doctor, const char *format, ...) PRINTS(2);
void finding_cure(const char *format, ...) PRINTS(1);

/* A cure's command to paste, on a line that is never wrapped. */
void finding_command(const char *format, ...) PRINTS(1);

#endif
