/* Prints what the commands find kept for a capture's device, as lines of NAME VALUE.
 *
 *     kept_peaks CAPTURE READ_BYTES WRITE_BYTES
 */
#include "cli/model/capture/peaks.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    static const char *const states[] = {"found", "absent", "damaged"};
    const struct capture *capture = argc == 4 ? capture_load_facts(argv[1]) : NULL;
    if (!capture)
        return EXIT_FAILURE;
    struct peaks peaks;
    printf("state %s\n", states[peaks_load(&peaks, capture)]);
    for (enum peak_kind kind = 0; kind < PEAK_KIND_COUNT; kind++)
        if (!isnan(peaks.of[kind].per_second))
            printf("%s %.0f\n", peak_names[kind], peaks.of[kind].per_second);
    double memory = peaks_memory_rate(&peaks, strtod(argv[2], NULL), strtod(argv[3], NULL));
    if (!isnan(memory))
        printf("memory %.0f\n", memory);
    capture_free(capture);
    return EXIT_SUCCESS;
}
