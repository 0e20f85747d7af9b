#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "llm/chat.h"
#include "llm/endpoint.h"
#include "net/http.h"

namespace conspect {

/// A call of a few tokens and no user's text, to see whether a model answers.
Prompt probe_prompt(const std::string& model);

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
    bool was_sent = true;
  };

  /// Throws `InputError` if the address or the key is wrong. It sends no text, and costs no call.
  Server(Endpoint endpoint, const LlmOptions& options, Monitor monitor);

  const Endpoint& endpoint() const { return endpoint_; }
  std::string cache_key(std::string_view request) const;
  /// In any spelling that JSON or a URL allows.
  std::string without_key(std::string text) const;

  /// Errors about that model will name `option`. False if it was known already.
  bool add_model(const std::string& model, const std::string& option);
  /// The model has answered before, so a denial now concerns one request, and not the job.
  void trust(const std::string& model);

  /// Notes the host and the estimate, if no call was made yet.
  void announce(Estimate estimate);
  /// Counts a call against the limit; false if none is left.
  bool take_call();
  /// So many calls of the limit cannot be taken for now.
  void reserve(std::size_t calls);
  std::size_t calls() const;
  /// Makes a call that was taken, trying again while that may help. Throws `InputError` for what would fail every call.
  Answer post(const std::string& body, const std::string& model);
  /// `parallel_for`, with a worker for each request that may be under way.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& body) const;
  void note_once(const std::string& message);

 private:
  using Clock = std::chrono::steady_clock;

  struct Model {
    std::string option;
    bool has_answered = false;
    bool is_gone = false;
    std::size_t failures_in_a_row = 0;
  };

  HttpResponse send(const std::string& url, const std::optional<std::string>& body, double seconds) const;
  HttpResponse send_in_turn(const std::string& body);
  void check() const;
  std::string describe_error(const HttpResponse& response) const;
  /// Empty unless the response speaks of a wrong key, address or model, or of no credit.
  std::string remedy_for(const HttpResponse& response) const;
  [[noreturn]] void fail(const HttpResponse& response, const std::string& model) const;
  bool is_trusted(const std::string& model);
  bool still_answers(const std::string& model);
  bool hold_back(std::chrono::seconds wait);
  Answer give_up(std::string reason, const std::string& model);

  Endpoint endpoint_;
  LlmOptions options_;
  Monitor monitor_;
  mutable std::mutex mutex_;
  std::set<std::string> noted_;
  bool is_announced_ = false;
  std::size_t calls_ = 0;
  std::size_t under_way_ = 0;
  std::size_t reserved_ = 0;
  std::map<std::string, Model> models_;
  /// No request starts before this.
  Clock::time_point resume_;
};

}  // namespace conspect
