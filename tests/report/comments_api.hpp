#pragma once
// A stand-in for the part of GitHub's API that holds one pull request's comments, on a loopback
// port of its own.

#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace flopgate::report::testing {

class CommentsApi {
 public:
  struct Comment {
    /// "Bot" or "User".
    std::string author_type;
    std::string body;
  };

  /// It serves pull request 7 of owner/project, and lets only `token` write.
  CommentsApi(std::vector<Comment> comments, std::string token);
  CommentsApi(const CommentsApi&) = delete;
  CommentsApi& operator=(const CommentsApi&) = delete;
  ~CommentsApi();

  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::vector<Comment> comments();

 private:
  struct Reply {
    int status;
    std::string body = "{}";
  };

  void serve(int connection);
  Reply answer(const std::string& head, const std::string& body);

  std::mutex mutex_;
  std::vector<Comment> comments_;
  std::string token_;
  int socket_;
  int port_ = 0;
  std::thread thread_;
};

}  // namespace flopgate::report::testing
