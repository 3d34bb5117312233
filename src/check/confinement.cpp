#include "check/confinement.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <thread>
#include <vector>

#include "compiler/source_cache.hpp"
#include "study/descriptor.hpp"

namespace hopsim::check {
namespace {

std::uint64_t changes_known_to(long version) {
  constexpr std::uint64_t first = LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR |
                                  LANDLOCK_ACCESS_FS_REMOVE_FILE | LANDLOCK_ACCESS_FS_MAKE_DIR |
                                  LANDLOCK_ACCESS_FS_MAKE_REG | LANDLOCK_ACCESS_FS_MAKE_SYM;
  constexpr std::uint64_t refer = 1 << 13, truncate = 1 << 14;  // older headers lack them
  return first | (version >= 2 ? refer : 0) | (version >= 3 ? truncate : 0);
}

// Without one, only executables can be run.
std::filesystem::path made_cache_folder() try {
  create_directories(cache_root());
  return cache_root();
} catch (const std::runtime_error&) {
  return {};
}

std::vector<std::uint32_t> calls_that_change_attributes() {
  constexpr std::uint32_t fchmodat2 = 452, setxattrat = 463, removexattrat = 466;  // older headers lack them
  std::vector<std::uint32_t> calls{SYS_fchmod,       SYS_fchmodat,  fchmodat2,       SYS_fchown,
                                   SYS_fchownat,     SYS_utimensat, SYS_setxattr,    SYS_lsetxattr,
                                   SYS_fsetxattr,    setxattrat,    SYS_removexattr, SYS_lremovexattr,
                                   SYS_fremovexattr, removexattrat};
#ifdef SYS_chmod
  calls.insert(calls.end(), {SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat});
#endif
  return calls;
}

// For this thread and the processes that it starts.
bool refuse_calls(const std::vector<std::uint32_t>& calls) {
  std::vector<sock_filter> code{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  for (const std::uint32_t call : calls) {
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    code.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM));
  }
  code.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  const sock_fprog filter{static_cast<std::uint16_t>(code.size()), code.data()};
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

}  // namespace

bool confine_writing_to(const std::filesystem::path& folder) {
  const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
  if (version < 1) return false;
  const landlock_ruleset_attr changes{changes_known_to(version)};
  const Descriptor rules(static_cast<int>(syscall(SYS_landlock_create_ruleset, &changes, sizeof changes, 0)));
  const auto allow = [&](const std::filesystem::path& path, std::uint64_t access) {
    const Descriptor place(open(path.c_str(), O_PATH | O_CLOEXEC));
    const landlock_path_beneath_attr rule{access, place.number()};
    syscall(SYS_landlock_add_rule, rules.number(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
  };
  for (const std::filesystem::path& own : {folder, made_cache_folder()})
    allow(own, changes.handled_access_fs);
  for (const char* device : {"/dev/null", "/dev/zero", "/dev/full", "/dev/tty"})
    allow(device, LANDLOCK_ACCESS_FS_WRITE_FILE);
  setenv("TMPDIR", folder.c_str(), 1);  // for the compiler, if a source is spawned
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return syscall(SYS_landlock_restrict_self, rules.number(), 0) == 0;
}

// A filter cannot be taken off again, so it goes on a thread of its own.
bool with_attributes_fixed(const std::function<void()>& start) {
  bool is_confined = false;
  int error = 0;
  std::thread([&] {
    is_confined = refuse_calls(calls_that_change_attributes());
    if (is_confined) start();
    error = errno;
  }).join();
  errno = error;
  return is_confined;
}

}  // namespace hopsim::check
