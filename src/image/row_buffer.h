#pragma once

#include "base/arena.h"
#include "image/box.h"

namespace exrink {

/// The height of a band: the rows that pass through the pipeline together.
inline constexpr int kBandRows = 16;

/// Pixels allocated beyond the end of a row, so that a kernel may process whole vectors.
inline constexpr int kRowSlack = 32;

enum class Access { read, write };

class RowBuffer;

class AccessChecker {
 public:
  /// Throws `std::logic_error` unless the calling thread may access at least one of `rows` of `buffer`.
  virtual void check_access(const RowBuffer& buffer, RowRange rows, Access access) const = 0;

 protected:
  ~AccessChecker() = default;
};

struct BufferLayout {
  int row_capacity = 0;    ///< Row y shares its memory with row y + `row_capacity`.
  int padding = 0;         ///< Columns that are readable beyond either side.
  bool is_sparse = false;  ///< Most rows will never be written.
};

/// A ring of rows whose size is decided after its users are known.
class RowBuffer {
 public:
  virtual ~RowBuffer() = default;

  virtual void allocate(Arena& arena, const BufferLayout& layout) = 0;
  void set_checker(const AccessChecker* checker) { checker_ = checker; }

 protected:
  void check_access(RowRange rows, Access access) const {
    if (checker_ != nullptr) [[unlikely]]
      checker_->check_access(*this, rows, access);
  }

 private:
  const AccessChecker* checker_ = nullptr;
};

}  // namespace exrink
