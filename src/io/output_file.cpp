#include "io/output_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <mutex>
#include <set>
#include <system_error>

#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"

namespace exrink {
namespace {

namespace fs = std::filesystem;

/// Writers of one output take numbered names, so that a later run finds them without listing a sequence's directory.
constexpr int kSweptSlots = 8;
constexpr int kMostSlots = 4096;

struct Registry {
  std::mutex mutex;
  std::set<fs::path> temporaries;
};

Registry& get_registry() {
  static Registry& live = *new Registry;  // Never destroyed: a signal may arrive while the process exits.
  return live;
}

fs::path follow_links(const std::string& path) {
  fs::path target = path;
  std::error_code error;
  for (int links = 0; links < kMaxLinks && fs::is_symlink(target, error); ++links)
    target = target.parent_path() / fs::read_symlink(target, error);
  return target;
}

fs::path get_slot_name(const fs::path& target, int slot) {
  return target.parent_path() / std::format(".exrink-{}-{}.tmp", compute_digest(target.filename().string()), slot);
}

/// Whether `name` still leads to the open file: another writer may have swept or renamed it before we had the lock.
bool is_still_named(int descriptor, const fs::path& name) {
  struct stat opened{};
  struct stat named{};
  return fstat(descriptor, &opened) == 0 && lstat(name.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

void remove_stale_slots(const fs::path& target) {
  for (int slot = 0;; ++slot) {
    const fs::path name = get_slot_name(target, slot);
    const int descriptor = open(name.c_str(), O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (descriptor < 0 && slot >= kSweptSlots) return;
    if (descriptor < 0) continue;
    if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 && is_still_named(descriptor, name)) unlink(name.c_str());
    close(descriptor);
  }
}

}  // namespace

OutputFile::OutputFile(const std::string& path, Durability durability, Links links)
    : path_(path), target_(links == Links::follow ? follow_links(path) : fs::path(path)), durability_(durability) {
  std::error_code error;
  if (const fs::file_status status = fs::status(target_, error); fs::exists(status) && !fs::is_regular_file(status)) {
    throw output_error("{} cannot be written: it is a directory or a device. Give the name of a file.", quote(path_));
  }
  if (target_.has_parent_path() && !fs::create_directories(target_.parent_path(), error) && error) {
    errno = error.value();
    throw failure();
  }
  remove_stale_slots(target_);
  claim_temporary();
}

void OutputFile::claim_temporary() {
  const std::lock_guard lock(get_registry().mutex);
  for (int slot = 0; slot < kMostSlots; ++slot) {
    const fs::path name = get_slot_name(target_, slot);
    const int descriptor = open(name.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0 && errno != EEXIST) break;
    if (descriptor < 0) continue;
    // On a disk without locks nobody can sweep the file either, so it is ours all the same.
    if ((flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && is_still_named(descriptor, name)) {
      descriptor_ = descriptor;
      temporary_ = *get_registry().temporaries.insert(name).first;
      return;
    }
    close(descriptor);
  }
  throw failure();
}

OutputFile::~OutputFile() {
  const std::lock_guard lock(get_registry().mutex);
  if (!temporary_.empty()) unlink(temporary_.c_str());
  get_registry().temporaries.erase(temporary_);
  close(descriptor_);
}

void OutputFile::write_at(uint64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count <= 0) throw failure();
    bytes.remove_prefix(static_cast<size_t>(count));
    offset += static_cast<uint64_t>(count);
  }
  size_ = std::max(size_, offset);
  start_writeback();
}

/// Lets the disk work while later rows are drawn, so that little is left for `commit` to wait for.
void OutputFile::start_writeback() {
  constexpr uint64_t kBatchBytes = 1U << 20U;
  const uint64_t end = size_ / kBatchBytes * kBatchBytes;
  if (durability_ == Durability::unsynced || end == flushed_size_) return;
  sync_file_range(descriptor_, static_cast<off_t>(flushed_size_), static_cast<off_t>(end - flushed_size_),
                  SYNC_FILE_RANGE_WRITE);
  flushed_size_ = end;
}

void OutputFile::commit() {
  // EINVAL means that the file system cannot sync.
  if (durability_ == Durability::synced && fdatasync(descriptor_) != 0 && errno != EINVAL) throw failure();
  // NFS reports a full disk only when a descriptor is closed. Closing a copy keeps the lock.
  if (close(dup(descriptor_)) != 0) throw failure();
  const std::lock_guard lock(get_registry().mutex);
  if (rename(temporary_.c_str(), target_.c_str()) != 0) throw failure();
  get_registry().temporaries.erase(temporary_);
  temporary_.clear();
}

Error OutputFile::failure() const {
  const char* remedy = errno == ENOSPC || errno == EDQUOT ? "Free some space, or write to another disk"
                       : errno == EFBIG                   ? "Raise the limit on file size (ulimit -f)"
                                                          : "Choose a directory that you may write to";
  return output_error("{} cannot be written: {}. {}.", quote(path_), describe_errno(), remedy);
}

void write_file(const std::string& path, std::string_view bytes) {
  OutputFile file(path);
  file.append(bytes);
  file.commit();
}

void remove_stale_temporaries(const std::string& path) { remove_stale_slots(follow_links(path)); }

void abandon_outputs() {
  get_registry().mutex.lock();
  for (const fs::path& name : get_registry().temporaries) unlink(name.c_str());
}

}  // namespace exrink
