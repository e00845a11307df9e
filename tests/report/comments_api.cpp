#include "tests/report/comments_api.hpp"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>

namespace flopgate::report::testing {
namespace {

constexpr std::size_t kLongestComment = 65536;

std::optional<std::size_t> number_after(const std::string& text, const std::string& label) {
  const std::size_t at = text.find(label);
  if (at == std::string::npos) return std::nullopt;
  return std::stoul(text.substr(at + label.size()));
}

}  // namespace

CommentsApi::CommentsApi(std::vector<Comment> comments, std::string token)
    : comments_(std::move(comments)),
      token_(std::move(token)),
      socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(socket_, generic, size) != 0 || listen(socket_, 4) != 0 ||
      getsockname(socket_, generic, &size) != 0) {
    throw std::runtime_error("cannot listen on the loopback interface");
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this] {
    for (int connection = 0;
         (connection = accept4(socket_, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
      serve(connection);
      close(connection);
    }
  });
}

CommentsApi::~CommentsApi() {
  shutdown(socket_, SHUT_RDWR);
  thread_.join();
  close(socket_);
}

std::string CommentsApi::url() const { return fmt::format("http://127.0.0.1:{}", port_); }

std::vector<CommentsApi::Comment> CommentsApi::comments() {
  const std::scoped_lock lock(mutex_);
  return comments_;
}

void CommentsApi::serve(int connection) {
  std::string request;
  std::size_t end = std::string::npos;
  while (end == std::string::npos ||
         request.size() <
             end + 4 + number_after(request.substr(0, end), "Content-Length: ").value_or(0)) {
    std::array<char, 4096> buffer{};
    const ssize_t got = read(connection, buffer.data(), buffer.size());
    if (got <= 0) return;
    request.append(buffer.data(), static_cast<std::size_t>(got));
    end = request.find("\r\n\r\n");
  }
  const Reply reply = answer(request.substr(0, end + 2), request.substr(end + 4));
  const std::string text =
      fmt::format("HTTP/1.1 {} -\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{}",
                  reply.status, reply.body.size(), reply.body);
  send(connection, text.data(), text.size(), MSG_NOSIGNAL);
}

CommentsApi::Reply CommentsApi::answer(const std::string& head, const std::string& body) {
  const std::scoped_lock lock(mutex_);
  if (head.starts_with("GET /repos/owner/project/issues/7/comments?")) {
    const std::size_t size = number_after(head, "per_page=").value_or(30);
    const std::size_t first = size * (number_after(head, "&page=").value_or(1) - 1);
    auto page = nlohmann::json::array();
    for (std::size_t i = first; i < std::min(first + size, comments_.size()); ++i) {
      page.push_back(
          {{"id", i}, {"user", {{"type", comments_[i].author_type}}}, {"body", comments_[i].body}});
    }
    return {200, page.dump()};
  }
  if (head.find(fmt::format("Authorization: Bearer {}\r\n", token_)) == std::string::npos)
    return {403};
  const std::string text = nlohmann::json::parse(body).at("body");
  if (text.size() > kLongestComment) return {422};
  if (head.starts_with("POST /repos/owner/project/issues/7/comments ")) {
    comments_.push_back({"Bot", text});
    return {201};
  }
  const auto id = number_after(head, "PATCH /repos/owner/project/issues/comments/");
  if (!id || *id >= comments_.size()) return {404};
  comments_[*id].body = text;
  return {200};
}

}  // namespace flopgate::report::testing
