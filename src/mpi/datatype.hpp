#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "mpi/handles.hpp"
#include "mpi/signature.hpp"

namespace hopsim::mpi {

// What the bytes of a basic type mean.
enum class Kind : std::uint8_t {
  none,
  byte,
  signed_integer,
  unsigned_integer,
  logical,
  real,
  complex,
  long_double,
  long_double_complex,
};

// A basic type, or blocks of other types. It never lists its elements, so a type of any size is small.
struct Datatype : Counted<Datatype> {
  struct Block {
    std::int64_t displacement = 0, count = 0;
    Ref<Datatype> type;
  };
  // Bytes that lie together.
  struct Run {
    std::int64_t displacement = 0, bytes = 0;
  };
  // The arguments of its constructor.
  struct Recipe {
    int combiner = MPI_COMBINER_NAMED;
    std::vector<int> integers;
    std::vector<MPI_Aint> addresses;
    std::vector<Ref<Datatype>> types;
  };
  // A marked bound was set by the program, and overrides those of the data.
  struct Bound {
    std::int64_t at = 0;
    bool marked = false;
  };

  // The blocks come `repeats` times, `stride` bytes apart.
  static Ref<Datatype> compose(std::vector<Block> blocks, std::int64_t repeats = 1, std::int64_t stride = 0);
  // The same, with the padding that a C struct has at its end.
  static Ref<Datatype> structure(std::vector<Block> blocks);
  static Ref<Datatype> resized(Block content, std::int64_t lb, std::int64_t extent);

  std::int64_t size() const { return signature.bytes; }
  std::int64_t extent() const { return upper.at - lower.at; }
  // Whether that many lie in memory as they do in a message, from true_lb on.
  bool contiguous(std::int64_t count) const { return dense && (extent() == size() || count <= 1); }

  // The elements that fit into `limit` bytes, or the first `limit` elements, of as many as are needed.
  Signature prefix(std::int64_t Signature::*measure, std::int64_t limit) const;

  std::string name() const;

  // Notes that it refers to `part`. Walking and freeing a type recurse, so the depth has a limit.
  void rest_on(const Datatype& part);

  Signature signature;
  Bound lower, upper;
  std::int64_t true_lb = 0, true_ub = 0;
  bool dense = true;
  bool committed = false;
  Kind kind = Kind::none;  // of a basic type
  int alignment = 1;
  MPI_Datatype handle = MPI_DATATYPE_NULL;
  const Datatype* element = nullptr;  // the predefined type that it is made of, if there is only one

  std::vector<Block> blocks;  // those with data
  std::vector<Run> runs;      // the same, if each of them is contiguous and the whole is not dense
  std::int64_t repeats = 1, stride = 0;
  Recipe recipe;
  int depth = 0;
};

// Calls visit(offset, type, count) for each run, in the order of a message, while it returns true. A run is
// `count` adjacent items of a type that `is_run` accepts, as it must every basic one.
template <class IsRun, class Visit>
bool for_each_run(const Datatype& type, std::int64_t count, std::int64_t offset, const IsRun& is_run,
                  const Visit& visit) {
  if (is_run(type, count)) return visit(offset + type.true_lb, type, count);
  for (std::int64_t item = 0; item < count; ++item, offset += type.extent())
    for (std::int64_t repeat = 0; repeat < type.repeats; ++repeat)
      for (const Datatype::Block& block : type.blocks)
        if (!for_each_run(*block.type, block.count, offset + repeat * type.stride + block.displacement,
                          is_run, visit))
          return false;
  return true;
}

// Indexed by a handle's distance from MPI_DATATYPE_NULL.
std::vector<Ref<Datatype>> predefined_types();

// For a Signature's code.
std::string describe_signature(int code);

}  // namespace hopsim::mpi
