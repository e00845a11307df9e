#pragma once

#include <filesystem>
#include <optional>
#include <utility>

namespace flopgate::run {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int get() const { return number_; }

 private:
  int number_;
};

/// Makes the folder and locks it against other runs of flopgate, until the descriptor closes or the
/// process dies. Without `wait`, gives nothing when another run holds it.
std::optional<Descriptor> lock_folder(const std::filesystem::path& folder, bool wait = true);

}  // namespace flopgate::run
