#include "slurm/order.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "output/output_file.hpp"
#include "platform/file_errors.hpp"

namespace hopsim::slurm {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Order, arguments, part, builds, points, constants, named)

namespace {

Refusal other_plan() {
  return Refusal{
      "the points are not those that were submitted: a platform or scenario has changed, or the "
      "current folder has another path on this node"};
}

}  // namespace

Order Order::of(SweepRunner& runner, const Share& share) {
  Order order;
  for (const auto& [file, digest] : runner.ingredients().constants()) order.constants[file] = digest;
  for (const std::size_t point : share) {
    order.points[point] = runner.settings_of(point);
    for (const auto& [file, time] : Ingredients::named_by(runner.plan().points[point].scenario()))
      order.named.insert(file);
  }
  return order;
}

// CBOR keeps names that are not UTF-8.
void Order::write(const std::filesystem::path& file) const {
  std::string bytes;
  nlohmann::json::to_cbor(*this, bytes);
  OutputFile(file, FileUse::program_output).write(bytes);
}

Order Order::read(const std::filesystem::path& file) try {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw cannot_open(file, errno);
  return nlohmann::json::from_cbor(stream);
} catch (const nlohmann::json::exception&) {
  throw Refusal(file.string() + ": it is damaged, or from another version of hopsim");
}

Share Order::share_of(const SweepPlan& plan) const {
  Share share;
  for (const auto& [point, settings] : points) share.push_back(point);
  if (share.empty() || share.back() >= plan.points.size()) throw other_plan();
  return share;
}

void Order::check(SweepRunner& runner) const {
  for (const auto& [point, settings] : points)
    if (runner.settings_of(point) != settings) throw other_plan();
  for (const auto& [file, digest] : runner.ingredients().constants())
    if (const auto found = constants.find(file); found == constants.end() || found->second != digest)
      throw Refusal(file.string() + " on this node is not the file that was submitted");
  for (const std::string& file : named)
    if (!change_time(file)) throw Refusal(file + " is not on this node; put it on a shared file system");
}

}  // namespace hopsim::slurm
