#include "core/base/decimal.h"

/* clang-format off */
#define ONES(s) s"0 " s"1 " s"2 " s"3 " s"4 " s"5 " s"6 " s"7 " s"8 " s"9 "
#define TENS(s) ONES(s"0") ONES(s"1") ONES(s"2") ONES(s"3") ONES(s"4") \
                ONES(s"5") ONES(s"6") ONES(s"7") ONES(s"8") ONES(s"9")

const char decimal_triples[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4")
                               TENS("5") TENS("6") TENS("7") TENS("8") TENS("9");
/* clang-format on */

__attribute__((noinline)) static char *decimal_of_billions(char *out, uint64_t value)
{
    uint32_t low = (uint32_t)(value % DECIMAL_BILLION);
    uint32_t thousands = low / 1000, millions = low / DECIMAL_MILLION;
    out = decimal_three(format_decimal(out, value / DECIMAL_BILLION), millions);
    out = decimal_three(out, thousands - 1000 * millions);
    /* These may be the last of DECIMAL_MAX_DIGITS, so nothing is written past them. */
    return (char *)memcpy(out, decimal_triples + 4 * (size_t)(low - 1000 * thousands), 3) + 3;
}

char *decimal_of_millions(char *out, uint64_t value)
{
    if (value >= DECIMAL_BILLION)
        return decimal_of_billions(out, value);
    uint32_t thousands = (uint32_t)value / 1000, millions = (uint32_t)value / DECIMAL_MILLION;
    out = decimal_three(decimal_up_to_three(out, millions), thousands - 1000 * millions);
    return decimal_three(out, (uint32_t)value - 1000 * thousands);
}
