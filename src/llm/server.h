#pragma once

#include <chrono>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "llm/chat.h"
#include "llm/endpoint.h"
#include "net/http.h"

namespace conspect {

/// What chat and embeddings share: the check at the start, the limits on calls, and patience with a busy server.
/// Safe to share among threads.
class Server {
 public:
  struct Answer {
    std::optional<Failure> failure;
    /// The body, or else what went wrong, without the key.
    std::string text;
    /// The server would not take the request in this form.
    bool is_rejected = false;
  };

  /// Throws `InputError` if the address or the key is wrong. It sends no text, and costs no call.
  Server(Endpoint endpoint, const LlmOptions& options, Monitor monitor);

  const Endpoint& endpoint() const { return endpoint_; }
  std::string cache_key(std::string_view request) const;
  std::string without_key(std::string text) const;

  /// Notes the host and the estimate, if no call was made yet.
  void announce(Estimate estimate);
  /// Counts a call against the limit; false if none is left.
  bool take_call();
  std::size_t calls() const;
  /// Makes a call that was taken, trying again while that may help. Throws `InputError` for what would fail every call.
  Answer post(const std::string& body);
  /// `parallel_for`, with a worker for each request that may be under way.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body) const;
  void note_once(const std::string& message);

 private:
  using Clock = std::chrono::steady_clock;

  HttpResponse send(const std::string& url, const std::optional<std::string>& body, double seconds) const;
  HttpResponse send_in_turn(const std::string& body);
  void check() const;
  std::string describe_error(const HttpResponse& response) const;
  void throw_if_fatal(const HttpResponse& response) const;
  bool hold_back(std::chrono::seconds wait);
  Answer give_up(std::string reason);

  Endpoint endpoint_;
  LlmOptions options_;
  Monitor monitor_;
  mutable std::mutex mutex_;
  std::set<std::string> noted_;
  bool is_announced_ = false;
  std::size_t calls_ = 0;
  std::size_t under_way_ = 0;
  std::size_t failures_in_a_row_ = 0;
  /// No request starts before this.
  Clock::time_point resume_;
};

}  // namespace conspect
