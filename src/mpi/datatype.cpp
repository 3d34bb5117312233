#include "mpi/datatype.hpp"

#include <algorithm>
#include <utility>

namespace hopsim::mpi {
namespace {

using Bound = Datatype::Bound;

// The lowest (sign -1) or highest (+1) of some bounds.
class Extreme {
 public:
  explicit Extreme(int sign) : sign_(sign) {}

  void add(Bound bound, std::int64_t first, std::int64_t to_last) {
    bound.at += first + (sign_ * to_last > 0 ? to_last : 0);
    const bool beats = bound.marked == best_.marked ? sign_ * bound.at > sign_ * best_.at : bound.marked;
    if (!std::exchange(found_, true) || beats) best_ = bound;
  }
  Bound repeated(std::int64_t to_last) const {
    Extreme all(sign_);
    if (found_) all.add(best_, 0, to_last);
    return all.best_;
  }

 private:
  int sign_;
  bool found_ = false;
  Bound best_;
};

void set_bounds(Datatype& type) {
  Extreme lower(-1), upper(1), true_lower(-1), true_upper(1);
  for (const auto& [at, count, part] : type.blocks) {
    if (count == 0 || (part->size() == 0 && !part->lower.marked && !part->upper.marked)) continue;
    const std::int64_t to_last = (count - 1) * part->extent();
    lower.add(part->lower, at, to_last);
    upper.add(part->upper, at, to_last);
    if (part->size() == 0) continue;
    true_lower.add({part->true_lb}, at, to_last);
    true_upper.add({part->true_ub}, at, to_last);
  }
  const std::int64_t to_last = (type.repeats - 1) * type.stride;
  type.lower = lower.repeated(to_last);
  type.upper = upper.repeated(to_last);
  type.true_lb = true_lower.repeated(to_last).at;
  type.true_ub = true_upper.repeated(to_last).at;
}

void set_contents(Datatype& type) {
  Signature once;
  if (!type.blocks.empty()) type.element = type.blocks.front().type->element;
  for (const auto& [at, count, part] : type.blocks) {
    require(static_cast<double>(part->size()) * count * type.repeats + once.bytes < 0x1p62, MPI_ERR_COUNT,
            "the datatype would have more bytes than can be counted");
    type.dense &= part->contiguous(count) && at + part->true_lb == type.true_lb + once.bytes;
    type.alignment = std::max(type.alignment, part->alignment);
    if (part->element != type.element) type.element = nullptr;
    once = once.then(part->signature.times(count));
  }
  type.dense &= type.repeats == 1 || type.stride == once.bytes || once.bytes == 0;
  type.signature = once.times(type.repeats);
}

void set_runs(Datatype& type) {
  const auto is_contiguous = [](const Datatype::Block& block) { return block.type->contiguous(block.count); };
  if (type.dense || !std::ranges::all_of(type.blocks, is_contiguous)) return;
  for (const auto& [at, count, part] : type.blocks) {
    const std::int64_t first = at + part->true_lb;
    if (type.runs.empty() || type.runs.back().displacement + type.runs.back().bytes != first)
      type.runs.push_back({first});
    type.runs.back().bytes += count * part->size();
  }
}

}  // namespace

Ref<Datatype> Datatype::compose(std::vector<Block> blocks, std::int64_t repeats, std::int64_t stride) {
  Ref<Datatype> type(new Datatype);
  if (repeats == 0) return type;
  type->blocks = std::move(blocks);
  for (const Block& block : type->blocks) type->rest_on(*block.type);
  type->repeats = repeats;
  type->stride = stride;
  set_bounds(*type);
  std::erase_if(type->blocks, [](const Block& block) { return block.count == 0 || block.type->size() == 0; });
  set_contents(*type);
  set_runs(*type);
  return type;
}

Ref<Datatype> Datatype::structure(std::vector<Block> blocks) {
  Ref<Datatype> type = compose(std::move(blocks));
  const std::int64_t excess = type->extent() % type->alignment;
  if (!type->upper.marked && excess > 0) type->upper.at += type->alignment - excess;
  return type;
}

Ref<Datatype> Datatype::resized(Block content, std::int64_t lb, std::int64_t extent) {
  Ref<Datatype> type = compose({std::move(content)});
  type->lower = {lb, true};
  type->upper = {lb + extent, true};
  return type;
}

void Datatype::rest_on(const Datatype& part) {
  constexpr int deepest = 10'000;
  require(part.depth < deepest, MPI_ERR_TYPE, "datatypes are nested deeper than the limit of {}", deepest);
  depth = std::max(depth, part.depth + 1);
}

Signature Datatype::prefix(std::int64_t Signature::*measure, std::int64_t limit) const {
  if (size() == 0) return {};
  Signature found = signature.times(limit / signature.*measure);
  if (found.*measure == limit) return found;
  Signature once;
  for (const Block& block : blocks) once = once.then(block.type->signature.times(block.count));
  if (!blocks.empty()) found = found.then(once.times((limit - found.*measure) / once.*measure));
  for (const Block& block : blocks) {
    const std::int64_t left = limit - found.*measure, whole = block.type->signature.*measure * block.count;
    found = found.then(block.type->prefix(measure, std::min(left, whole)));
    if (left <= whole) break;
  }
  return found;
}

std::string Datatype::name() const {
  if (const char* predefined = handle_name(handle)) return predefined;
  return element == nullptr ? "a derived datatype" : "a datatype made of " + element->name();
}

std::string describe_signature(int code) {
  if (code == Signature::untyped) return "untyped data";
  return code < 0 ? "a mix of types" : handle_name(code);
}

}  // namespace hopsim::mpi
