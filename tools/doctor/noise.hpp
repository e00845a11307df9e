#pragma once
// What makes timings vary on a machine, from its settings and from a second of measuring.

#include <filesystem>
#include <string>
#include <vector>

namespace flopgate::doctor {

struct Finding {
  std::string subject;
  std::string text;
};

/// Reads /proc and /sys under `root`. A file that is absent gives no finding.
std::vector<Finding> noisy_settings(const std::filesystem::path& root);

/// Asks nvidia-smi who else uses the GPUs; nothing where it is absent.
std::vector<Finding> noisy_gpus();

/// How much each of the frozen controls varies right now.
std::vector<Finding> measured_noise();

}  // namespace flopgate::doctor
