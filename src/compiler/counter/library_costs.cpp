#include "compiler/counter/library_costs.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <unordered_map>

#include "compiler/operation_costs.hpp"

namespace hopsim::counter {
namespace {

constexpr double copy = operations_per_packed_byte;
constexpr double scan = copy / 2;

// The first row that matches applies. docs/computation.md shows this table and where its figures come from.
constexpr LibraryCost table[] = {
    // The simulator charges for its own functions.
    {"@(pvm_|pvmf|hopsim_|MPI_)*", 0},
    {"clock|clock_gettime|gettimeofday|time|times|timespec_get|getrusage|ZNSt6chrono*3nowEv", 5},
    {"gfortran_@(cpu_time|system_clock)_*", 5},

    {"@(memcpy|mempcpy|memmove|bcopy|strncpy|stpncpy)?(_chk)", 40, copy, Size::argument, 2},
    {"memset?(_chk)", 40, scan, Size::argument, 2},
    {"bzero", 40, scan, Size::argument, 1},
    {"memcmp|bcmp", 40, copy, Size::argument, 2},
    {"strlen|strnlen|strspn|strcspn", 40, scan, Size::result},
    {"@(strcpy|stpcpy|strcat|strncat)?(_chk)", 40, copy, Size::length_of_argument, 0},
    {"strdup", 120, copy, Size::length_of_argument, 0},
    {"strcmp|strncmp|strchr|strrchr|memchr", 40},
    {"qsort?(_r)", 100, 22, Size::argument_times_its_log, 1},

    {"malloc|realloc|aligned_alloc|posix_memalign|free|Zn[wa]m*|Zd[la]Pv*", 60},
    {"calloc", 120, scan, Size::argument_times_next, 0},

    {"@(fread|fwrite)?(_unlocked)", 150, copy, Size::result_times_argument, 1},
    {"fread?(_unlocked)_chk", 150, copy, Size::result_times_argument, 2},
    {"?(p)@(read|write)?(64)", 3000, copy, Size::result},
    {"?(f)puts?(_unlocked)", 150, copy, Size::length_of_argument, 0},
    {"?(v)?(f|s|sn|as|d)printf?(_chk)", 350, 50, Size::result},
    {"?(v)?(f|s)scanf", 100, 600, Size::result},
    {"ato[il]|atoll|strto?(u)l?(l)", 150},
    {"atof|strto@(f|d|ld)", 550},
    {"ZSt16__ostream_insert*", 200, copy, Size::argument, 2},
    {"gfortran_transfer_array*", 1000, 1, Size::transferred_array},
    {"ZNSo@(ls|9_M_insert)*|ZNSi@(rs|10_M_extract)*|gfortran_@(st|transfer)_*",
     operations_per_formatted_item},
    {"cxa_throw|cxa_rethrow", 10000},

    {.names = "rand|random|rand_r|[delnmj]rand48|gfortran_random_r*", .fixed = 80, .self_contained = true},

    {"gfortran_arandom_*", 50, 80, Size::largest_array},
    {"gfortran_matmul_c*", 200, 8 * operations_per_flop, Size::matrix_product},
    {"gfortran_matmul_*", 200, 2 * operations_per_flop, Size::matrix_product},
    {"gfortran_internal_?(un)pack", 50, 4, Size::packed_array},
    {"gfortran_@(?(m|s)@(sum|product|m@(ax|in)@(val|loc)|findloc|iall|iany|iparity)|all|any|count|parity|"
     "norm2|"
     "?(un)pack|spread|reshape|transpose|cshift|eoshift)*",
     100, 4, Size::largest_array},
    {"gfortran_@(compare_string|concat_string|string_@(len_trim|index|scan|verify))*", 40, copy,
     Size::argument, 0},
    {"gfortran_adjust[lr]*", 40, copy, Size::argument, 1},
    {"gfortran_string_trim*", 100, copy, Size::argument, 2},

    {"@(fabs|copysign|fmin|fmax|fma|?(i|l|ll)@(floor|ceil|round|rint)|trunc|nearbyint)?(f|l)", 2},
    {"?(l|ll)abs|toupper|tolower|@(atomic|sync)_*", 2},
    {"sqrt?(f|l)", 40},
    {"@(exp|exp2|log|log2|sin|cos)f", 50},
    {"exp|exp2|log|log2|powf|powi?(f|l)|@(ldexp|frexp|modf|scalbn)?(f|l)", 70},
    {"@(sin|cos|tan|asin|acos|atan|exp10|expm1|log10|log1p|hypot|cabs|erf|erfc|fmod|remainder)?(f)", 110},
    {"@(pow|atan2|cbrt|sincos|cexpi|?(a)@(sinh|cosh|tanh))?(f)", 160},
    {"@([lt]gamma|[jy][01n]|c@(exp|log|pow|sqrt|sin|cos|tan))?(f)", 250},
    {"?(c)powl", 7500},
    {"@(?(c)@(exp|log|sqrt)*([0-9imp])|?(a|c)@(sin|cos|tan)?(h|2))l", 900},
    {"@(sincos|cbrt|hypot|cabs|erf|erfc|fmod|remainder|[lt]gamma|[jy][01n])l", 900},
    {"@(floor|ceil|round|trunc|rint)@(q|f128)", 130},
    {"@(sqrt|cbrt|hypot|cabs)@(q|f128)", 3300},
    {"@(?(c)pow|[lt]gamma|[jy][01n])@(q|f128)", 42'000},
    {"@(?(c)@(exp|log|sqrt)*([0-9imp])|?(a|c)@(sin|cos|tan)?(h|2)|sincos|erf?(c))@(q|f128)", 12'000},
};

const LibraryCost* search(const std::string& name) {
  const auto* row = std::ranges::find_if(table, [&](const LibraryCost& cost) {
    return fnmatch(("@(" + std::string(cost.names) + ")").c_str(), name.c_str(), FNM_EXTMATCH) == 0;
  });
  return row == std::end(table) ? nullptr : row;
}

}  // namespace

const LibraryCost* find_library_cost(const std::string& name) {
  static std::unordered_map<std::string, const LibraryCost*> known;
  const auto [entry, is_new] = known.try_emplace(name);
  if (is_new) entry->second = search(name);
  return entry->second;
}

}  // namespace hopsim::counter
