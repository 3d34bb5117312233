#include <algorithm>
#include <cfloat>
#include <numeric>

#include "mpi/rank.hpp"

namespace hopsim::mpi::calls {
namespace {

using Block = Datatype::Block;
using Recipe = Datatype::Recipe;
using Integers = std::span<const int>;

MPI_Datatype add(Rank& self, const Ref<Datatype>& type, Recipe recipe) {
  for (const Ref<Datatype>& part : recipe.types) type->rest_on(*part);
  type->recipe = std::move(recipe);
  return self.add(type);
}

std::vector<int> joined(std::initializer_list<Integers> parts) {
  std::vector<int> all;
  for (const Integers part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

Integers one(const int& value) { return {&value, 1}; }

std::vector<MPI_Aint> addresses(const MPI_Aint* first, int count) { return {first, first + count}; }

// `lengths` has one entry for all blocks, or one for each.
template <class Displacement>
std::vector<Block> blocks_of(Datatype& type, int count, Integers lengths, const Displacement* displacements,
                             std::int64_t unit) {
  std::vector<Block> blocks;
  for (const Displacement displacement : array_of(displacements, count, "displacements"))
    blocks.push_back({displacement * unit,
                      not_negative(lengths[blocks.size() % lengths.size()], "a block's length", MPI_ERR_ARG),
                      &type});
  return blocks;
}

// Builds an array's type from its fastest dimension outwards. `part` selects from a row of `inner` items.
template <class Part>
Ref<Datatype> nest(Datatype& element, Integers sizes, int order, Part part) {
  require(order == MPI_ORDER_C || order == MPI_ORDER_FORTRAN, MPI_ERR_ARG,
          "order is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN");
  require(!sizes.empty(), MPI_ERR_ARG, "an array needs at least one dimension");
  Ref<Datatype> inner = &element;
  for (std::size_t i = 0; i < sizes.size(); ++i) {
    const std::size_t dimension = order == MPI_ORDER_C ? sizes.size() - 1 - i : i;
    require(sizes[dimension] > 0, MPI_ERR_ARG, "dimension {} has the size {}", dimension, sizes[dimension]);
    inner = Datatype::resized(part(dimension, inner), 0, sizes[dimension] * inner->extent());
  }
  return inner;
}

std::int64_t block_length(std::int64_t size, int distribution, int argument, int ranks) {
  if (distribution == MPI_DISTRIBUTE_NONE) return size;
  require(distribution == MPI_DISTRIBUTE_BLOCK || distribution == MPI_DISTRIBUTE_CYCLIC, MPI_ERR_ARG,
          "{} is no distribution", distribution);
  const std::int64_t least = distribution == MPI_DISTRIBUTE_BLOCK ? (size + ranks - 1) / ranks : 1;
  if (argument == MPI_DISTRIBUTE_DFLT_DARG) return least;
  require(argument >= least, MPI_ERR_ARG, "blocks of {} are too short for this distribution", argument);
  return argument;
}

// The share of one of `ranks` when blocks of `length` are dealt round.
Block dealt(const Ref<Datatype>& item, std::int64_t size, std::int64_t length, int ranks, int coordinate) {
  const std::int64_t first = coordinate * length, cycle = ranks * length, extent = item->extent();
  const std::int64_t whole = (size - first + cycle - length) / cycle, last = first + whole * cycle;
  const Ref<Datatype> cycles = Datatype::compose({{first * extent, length, item}}, whole, cycle * extent);
  return {0, 1,
          Datatype::compose({{0, 1, cycles}, {last * extent, std::max<std::int64_t>(size - last, 0), item}})};
}

// A displacement that Fortran has from MPI_ADDRESS is only the lower half of an address.
std::vector<MPI_Aint> with_whole_addresses(Rank& self, const MPI_Aint* displacements, int count) {
  std::vector<MPI_Aint> whole = addresses(array_of(displacements, count, "displacements").data(), count);
  if (!self.in_fortran) return whole;
  const std::map<int, MPI_Aint>& known = self.objects().fortran_addresses;
  for (MPI_Aint& displacement : whole)
    if (const auto found = known.find(static_cast<int>(displacement)); found != known.end())
      displacement = found->second;
  return whole;
}

struct FortranKind {
  MPI_Datatype type;
  int precision, range;
};

// The first kind that is precise enough, as SELECTED_REAL_KIND and SELECTED_INT_KIND choose it.
MPI_Datatype select_kind(Rank& self, int precision, int range, Recipe recipe,
                         std::initializer_list<FortranKind> kinds) {
  const auto fits = [&](const FortranKind& kind) {
    return precision <= kind.precision && range <= kind.range;
  };
  const FortranKind* kind = std::ranges::find_if(kinds, fits);
  require(kind != kinds.end(), MPI_ERR_ARG, "no Fortran type has that precision and range");
  MPI_Datatype& known = self.objects().fortran_kinds[{recipe.combiner, precision, range}];
  if (known == 0) {
    known = add(self, Datatype::compose({{0, 1, &self.type(kind->type)}}), std::move(recipe));
    self.type(known).committed = true;
  }
  return known;
}

}  // namespace

void Type_contiguous(Rank& self, int count, Datatype& old, MPI_Datatype& made) {
  made = add(self, Datatype::compose({{0, count, &old}}), {MPI_COMBINER_CONTIGUOUS, {count}, {}, {&old}});
}

void Type_vector(Rank& self, int count, int length, int stride, Datatype& old, MPI_Datatype& made) {
  made = add(self, Datatype::compose({{0, length, &old}}, count, stride * old.extent()),
             {MPI_COMBINER_VECTOR, {count, length, stride}, {}, {&old}});
}

void Type_create_hvector(Rank& self, int count, int length, MPI_Aint stride, Datatype& old,
                         MPI_Datatype& made) {
  made = add(self, Datatype::compose({{0, length, &old}}, count, stride),
             {MPI_COMBINER_HVECTOR, {count, length}, {stride}, {&old}});
}

void Type_indexed(Rank& self, int count, const int* blocklengths, const int* displacements, Datatype& old,
                  MPI_Datatype& made) {
  const Integers lengths = array_of(blocklengths, count, "blocklengths");
  const Ref<Datatype> type = Datatype::compose(blocks_of(old, count, lengths, displacements, old.extent()));
  made =
      add(self, type,
          {MPI_COMBINER_INDEXED, joined({one(count), lengths, {displacements, lengths.size()}}), {}, {&old}});
}

void Type_create_hindexed(Rank& self, int count, const int* blocklengths, const MPI_Aint* displacements,
                          Datatype& old, MPI_Datatype& made) {
  const Integers lengths = array_of(blocklengths, count, "blocklengths");
  const Ref<Datatype> type = Datatype::compose(blocks_of(old, count, lengths, displacements, 1));
  made = add(self, type,
             {MPI_COMBINER_HINDEXED, joined({one(count), lengths}), addresses(displacements, count), {&old}});
}

void Type_create_indexed_block(Rank& self, int count, int length, const int* displacements, Datatype& old,
                               MPI_Datatype& made) {
  const Ref<Datatype> type =
      Datatype::compose(blocks_of(old, count, one(length), displacements, old.extent()));
  made = add(self, type,
             {MPI_COMBINER_INDEXED_BLOCK,
              joined({one(count), one(length), Integers(displacements, count)}),
              {},
              {&old}});
}

void Type_create_hindexed_block(Rank& self, int count, int length, const MPI_Aint* displacements,
                                Datatype& old, MPI_Datatype& made) {
  const Ref<Datatype> type = Datatype::compose(blocks_of(old, count, one(length), displacements, 1));
  made = add(self, type,
             {MPI_COMBINER_HINDEXED_BLOCK, {count, length}, addresses(displacements, count), {&old}});
}

void Type_create_struct(Rank& self, int count, const int* blocklengths, const MPI_Aint* displacements,
                        const MPI_Datatype* types, MPI_Datatype& made) {
  const Integers lengths = array_of(blocklengths, count, "blocklengths");
  std::vector<Block> blocks = blocks_of(self.type(MPI_BYTE), count, lengths, displacements, 1);
  Recipe recipe{MPI_COMBINER_STRUCT, joined({one(count), lengths}), addresses(displacements, count)};
  for (int i = 0; i < count; ++i)
    blocks[i].type = recipe.types.emplace_back(&self.type(not_null(types, "types")[i]));
  made = add(self, Datatype::structure(std::move(blocks)), std::move(recipe));
}

void Type_create_subarray(Rank& self, int ndims, const int* all_sizes, const int* all_subsizes,
                          const int* all_starts, int order, Datatype& old, MPI_Datatype& made) {
  const Integers sizes = array_of(all_sizes, ndims, "sizes"),
                 subsizes = array_of(all_subsizes, ndims, "subsizes"),
                 starts = array_of(all_starts, ndims, "starts");
  const Ref<Datatype> type = nest(old, sizes, order, [&](std::size_t d, const Ref<Datatype>& inner) {
    require(subsizes[d] >= 0 && starts[d] >= 0 && starts[d] <= sizes[d] - subsizes[d], MPI_ERR_ARG,
            "{} items from {} on do not lie within the {} of dimension {}", subsizes[d], starts[d], sizes[d],
            d);
    return Block{starts[d] * inner->extent(), subsizes[d], inner};
  });
  made = add(self, type,
             {MPI_COMBINER_SUBARRAY, joined({one(ndims), sizes, subsizes, starts, one(order)}), {}, {&old}});
}

void Type_create_darray(Rank& self, int size, int rank, int ndims, const int* gsizes, const int* distribs,
                        const int* dargs, const int* psizes, int order, Datatype& old, MPI_Datatype& made) {
  const Integers sizes = array_of(gsizes, ndims, "gsizes"), ways = array_of(distribs, ndims, "distribs"),
                 arguments = array_of(dargs, ndims, "dargs"), grid = array_of(psizes, ndims, "psizes");
  const auto ranks_from = [&](std::size_t d) {
    return std::accumulate(grid.begin() + d, grid.end(), 1.0, std::multiplies());
  };
  require(rank >= 0 && rank < size, MPI_ERR_RANK, "rank is {}, but the ranks are 0 to {}", rank, size - 1);
  require(ndims > 0 && ranks_from(0) == size && std::ranges::min(grid) > 0, MPI_ERR_ARG,
          "psizes do not make a grid of {} ranks", size);
  const Ref<Datatype> type = nest(old, sizes, order, [&](std::size_t d, const Ref<Datatype>& inner) {
    const int coordinate = rank / static_cast<int>(ranks_from(d + 1)) % grid[d];
    return dealt(inner, sizes[d], block_length(sizes[d], ways[d], arguments[d], grid[d]), grid[d],
                 coordinate);
  });
  made = add(self, type,
             {MPI_COMBINER_DARRAY,
              joined({one(size), one(rank), one(ndims), sizes, ways, arguments, grid, one(order)}),
              {},
              {&old}});
}

void Type_create_resized(Rank& self, Datatype& old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype& made) {
  made = add(self, Datatype::resized({0, 1, &old}, lb, extent),
             {MPI_COMBINER_RESIZED, {}, {lb, extent}, {&old}});
}

void Type_dup(Rank& self, Datatype& old, MPI_Datatype& made) {
  const Ref<Datatype> type = Datatype::compose({{0, 1, &old}});
  type->committed = old.committed;
  made = MPI_DATATYPE_NULL;
  copy_attributes(self, old.handle, add(self, type, {MPI_COMBINER_DUP, {}, {}, {&old}}));
  made = type->handle;
}

void Type_create_f90_integer(Rank& self, int r, MPI_Datatype& made) {
  made = select_kind(self, 0, r, {MPI_COMBINER_F90_INTEGER, {r}},
                     {{MPI_INTEGER1, 0, 2},
                      {MPI_INTEGER2, 0, 4},
                      {MPI_INTEGER4, 0, 9},
                      {MPI_INTEGER8, 0, 18},
                      {MPI_INTEGER16, 0, 38}});
}

void Type_create_f90_real(Rank& self, int p, int r, MPI_Datatype& made) {
  made = select_kind(
      self, p, r, {MPI_COMBINER_F90_REAL, {p, r}},
      {{MPI_REAL4, 6, 37}, {MPI_REAL8, 15, 307}, {MPI_LONG_DOUBLE, LDBL_DIG, 4931}, {MPI_REAL16, 33, 4931}});
}

void Type_create_f90_complex(Rank& self, int p, int r, MPI_Datatype& made) {
  made = select_kind(self, p, r, {MPI_COMBINER_F90_COMPLEX, {p, r}},
                     {{MPI_COMPLEX8, 6, 37},
                      {MPI_COMPLEX16, 15, 307},
                      {MPI_C_LONG_DOUBLE_COMPLEX, LDBL_DIG, 4931},
                      {MPI_COMPLEX32, 33, 4931}});
}

// The forms of MPI-1.

void Address(Rank& self, const void* location, MPI_Aint& address) {
  address = reinterpret_cast<MPI_Aint>(location);
  if (self.in_fortran) self.objects().fortran_addresses[static_cast<int>(address)] = address;
}

void Type_hindexed(Rank& self, int count, const int* lengths, const MPI_Aint* displacements, Datatype& old,
                   MPI_Datatype& made) {
  Type_create_hindexed(self, count, lengths, with_whole_addresses(self, displacements, count).data(), old,
                       made);
}

void Type_struct(Rank& self, int count, const int* lengths, const MPI_Aint* displacements,
                 const MPI_Datatype* types, MPI_Datatype& made) {
  Type_create_struct(self, count, lengths, with_whole_addresses(self, displacements, count).data(), types,
                     made);
}

}  // namespace hopsim::mpi::calls
