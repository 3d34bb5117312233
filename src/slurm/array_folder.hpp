#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "compiler/words.hpp"
#include "slurm/order.hpp"

namespace hopsim::slurm {

// The files of one job array: its script, input and builds, and each task's order and log. The folder lies
// among the journal's parts, which the nodes must see anyway, and stands until the array is known to be over.
class ArrayFolder {
 public:
  static std::optional<ArrayFolder> find_in(const std::filesystem::path& parts);

  // With all but the orders.
  static ArrayFolder create(const Journal& journal, SweepRunner& runner);

  // Deals out the missing points of `hopsim sweep ARGUMENTS`.
  void write_orders(std::size_t tasks, const Words& arguments, const Journal& journal,
                    SweepRunner& runner) const;

  // No other array has it in the path of its script.
  std::string mark() const { return path_.filename(); }

  // Whether the array has the runner's points, program and input files.
  bool is_for(SweepRunner& runner) const;

  // The job script, with its arguments. It runs `hopsim sweep --order FILE`.
  Words script() const;

  Order order_of(std::size_t task) const { return Order::read(file_of(task, ".order")); }
  std::filesystem::path log_of(std::size_t task) const { return file_of(task, ".log"); }

  void remove() const;

 private:
  explicit ArrayFolder(const std::filesystem::path& path) : path_(std::filesystem::absolute(path)) {}

  std::filesystem::path file_of(std::size_t task, const char* extension) const {
    return path_ / (std::to_string(task) + extension);
  }

  std::filesystem::path path_;
};

}  // namespace hopsim::slurm
