#include "llm/server.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

#include "base/hash.h"
#include "base/parallel.h"
#include "base/task.h"
#include "llm/protocol.h"
#include "text/display.h"
#include "text/matching.h"
#include "text/unicode.h"

namespace conspect {

namespace {

using namespace std::chrono_literals;

constexpr int kAttempts = 5;
// A request that timed out may have been paid for.
constexpr int kAttemptsWithoutAnswer = 2;
constexpr auto kFirstBackOff = 500ms;
constexpr auto kLongestWait = 300s;
constexpr auto kPoll = 10ms;
constexpr double kCheckSeconds = 20;
/// After so many calls in a row have failed, a probe tells whether the model is gone.
constexpr std::size_t kMostFailuresInARow = 8;
// A shorter key is a placeholder such as "none", and may well be a word of a text.
constexpr std::size_t kShortestSecret = 8;
constexpr std::size_t kMessageWidth = 300;

bool mentions(std::string_view message, std::initializer_list<std::string_view> phrases) {
  return holds_any(fold(message), phrases);
}

/// Servers tell these apart only in words; llama.cpp even gives an overlong embedding the status 500.
std::optional<Failure> fault_of_text(const HttpResponse& response) {
  const std::string message = read_error(response.body);
  if (response.status == 429) return std::nullopt;
  if (mentions(message, {"content_filter", "content_policy", "moderation", "flagged"})) return Failure::kRefused;
  if (response.status == 413 || mentions(message, {"context_length", "context length", "context size", "context_size",
                                                   "context window", "too large", "too long", "per request"})) {
    return Failure::kOverflow;
  }
  return std::nullopt;
}

bool is_passing(long status) {
  return status == 408 || status == 409 || status == 429 || status >= 500;
}

bool has_no_credit(const HttpResponse& response) {
  return response.status == 402 || mentions(read_error(response.body), {"insufficient_quota"});
}

// Some services call a wrong key or model a bad request, and say the rest in words.

bool is_bad_request(const HttpResponse& response) {
  return response.status == 400 || response.status == 422;
}

bool denies_key(const HttpResponse& response) {
  return response.status == 401 || response.status == 403 ||
         (is_bad_request(response) && mentions(read_error(response.body), {"api key", "api_key", "api-key", "apikey",
                                                                           "unauthorized", "authenticat"}));
}

bool denies_model(const HttpResponse& response) {
  const std::string message = read_error(response.body);
  return (is_bad_request(response) || response.status == 404) && mentions(message, {"model"}) &&
         mentions(message, {"valid model", "invalid_model", "unknown model", "unknown_model", "unsupported model",
                            "no such model", "not found", "not_found", "not exist", "model identifier"});
}

/// The length of the spelling of `wanted` that starts `text`, or 0: itself, `\/`, `\u002f` or `%2F`, and so on.
std::size_t spelling_of(char wanted, std::string_view text) {
  // JSON within JSON doubles each backslash.
  constexpr std::size_t kMostBackslashes = 7;
  if (text.starts_with(wanted) && wanted != '\\') return 1;
  const std::size_t escapes = std::min({text.find_first_not_of('\\'), text.size(), kMostBackslashes});
  const std::string_view rest = text.substr(escapes);
  if (escapes == 0 && !rest.starts_with('%')) return 0;
  const std::string code = fmt::format("{}{:02x}", escapes > 0 ? "u00" : "%", static_cast<unsigned char>(wanted));
  if (fold(rest.substr(0, code.size())) == code) return escapes + code.size();
  if (wanted == '\\') return escapes;
  return rest.starts_with(wanted) ? escapes + 1 : 0;
}

}  // namespace

Prompt probe_prompt(const std::string& model) {
  return {.instructions = "Reply with the word OK.", .data = "Test: \"OK\"\n", .max_tokens = 16, .model = model};
}

Server::Server(Endpoint endpoint, const LlmOptions& options, Monitor monitor)
    : endpoint_(std::move(endpoint)), options_(options), monitor_(std::move(monitor)) {
  if (options_.parallel == 0 || !(options_.timeout_seconds > 0)) {
    throw InputError("--llm-parallel and --llm-timeout must be above 0");
  }
  add_model(endpoint_.model, endpoint_.option);
  try {
    check();
  } catch (const NetworkError& error) {
    throw InputError(fmt::format("{}: no answer from {}. Check the address, and that the server is running",
                                 endpoint_.option, error.what()));
  }
}

HttpResponse Server::send(const std::string& url, const std::optional<std::string>& body, double seconds) const {
  return http_exchange({.url = url, .bearer_token = endpoint_.key}, body, seconds, monitor_);
}

/// Some servers have no list of models, and llama.cpp shows its own to anyone. So the real address decides on the key
/// and the model, and where there is no list, on the address too.
void Server::check() const {
  const double seconds = std::min(kCheckSeconds, options_.timeout_seconds);
  const HttpResponse models = send(endpoint_.models_url, std::nullopt, seconds);
  const HttpResponse idle = send(endpoint_.url, idle_request(endpoint_.model), seconds);
  if (models.status == 200 && is_json_object(models.body) && !denies_key(idle) && !denies_model(idle)) return;
  if (!remedy_for(idle).empty()) fail(idle, endpoint_.model);
  if (idle.status == 200 && !is_json_object(idle.body)) {
    throw InputError(fmt::format("{}: {} does not speak OpenAI's protocol at that address, which usually ends in /v1",
                                 endpoint_.option, endpoint_.origin));
  }
}

std::string Server::without_key(std::string text) const {
  if (endpoint_.key.size() < kShortestSecret) return text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::size_t end = at;
    const auto follows = [&](char wanted) {
      const std::size_t length = spelling_of(wanted, std::string_view(text).substr(end));
      end += length;
      return length > 0;
    };
    if (std::ranges::all_of(endpoint_.key, follows)) text.replace(at, end - at, "[key]");
  }
  return text;
}

std::string Server::describe_error(const HttpResponse& response) const {
  const std::string message = without_key(read_error(response.body));
  // What a server says of a key often holds a part of it.
  const bool is_shown = !message.empty() && !denies_key(response) &&
                        (endpoint_.key.empty() || message.find(endpoint_.key) == std::string::npos);
  return fmt::format("{} answered HTTP {}{}", endpoint_.origin, response.status,
                     is_shown ? fmt::format(" ({})", shorten(printable(message), kMessageWidth)) : "");
}

std::string Server::remedy_for(const HttpResponse& response) const {
  const long status = response.status;
  if (denies_key(response)) {
    return (endpoint_.key.empty() ? "It wants a key: set " : "It does not accept the key in ") + endpoint_.key_variable;
  }
  if (has_no_credit(response))
    return "The account has no credit left; add some and run again, as the replies so far are cached";
  if (denies_model(response)) return "Check the model's name";
  if (status == 404 || status == 405 || status == 501)
    return "Check the model's name, and the address, which usually ends in /v1";
  return status / 100 == 3 ? "Texts and keys follow no redirect; give the final address" : "";
}

void Server::fail(const HttpResponse& response, const std::string& model) const {
  const std::lock_guard lock(mutex_);
  const std::string& option = models_.at(model).option;
  throw InputError(fmt::format("{}: {}. {}", option.empty() ? endpoint_.option : option, describe_error(response),
                               remedy_for(response)));
}

bool Server::add_model(const std::string& model, const std::string& option) {
  const std::lock_guard lock(mutex_);
  return models_.try_emplace(model, Model{option}).second;
}

void Server::trust(const std::string& model) {
  const std::lock_guard lock(mutex_);
  models_[model].has_answered = true;
  models_[model].failures_in_a_row = 0;
}

/// A denial is quicker than a reply, so this waits for the requests that are under way.
bool Server::is_trusted(const std::string& model) {
  for (bool was_idle = false;; std::this_thread::sleep_for(kPoll)) {
    check_cancelled(monitor_);
    const std::lock_guard lock(mutex_);
    if (models_[model].has_answered) return true;
    if (was_idle && under_way_ == 0) return false;
    was_idle = under_way_ == 0;
  }
}

void Server::reserve(std::size_t calls) {
  const std::lock_guard lock(mutex_);
  reserved_ = calls;
}

std::string Server::cache_key(std::string_view request) const {
  const std::string whole = fmt::format("{}\n{}", endpoint_.url, request);
  return fmt::format("{:016x}{:016x}", hash_bytes(whole, 1), hash_bytes(whole, 2));
}

void Server::announce(Estimate estimate) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(is_announced_, true)) return;
  const bool is_capped = options_.max_calls > 0 && options_.max_calls < estimate.calls;
  const std::string cost = estimate.calls == 0
                               ? ""
                               : fmt::format(": about {} and {}, less what is cached", counted(estimate.calls, "call"),
                                             counted(estimate.tokens, "token"));
  note(monitor_,
       fmt::format("Sending texts to {} at {}{}{}", endpoint_.model, endpoint_.origin, cost,
                   is_capped ? fmt::format("; --llm-max-calls allows {}", with_commas(options_.max_calls)) : ""));
}

bool Server::take_call() {
  const std::lock_guard lock(mutex_);
  if (options_.max_calls > 0 && calls_ + reserved_ >= options_.max_calls) return false;
  ++calls_;
  return true;
}

std::size_t Server::calls() const {
  const std::lock_guard lock(mutex_);
  return calls_;
}

void Server::note_once(const std::string& message) {
  constexpr std::size_t kMostNotes = 10;
  const std::lock_guard lock(mutex_);
  if (noted_.size() < kMostNotes && noted_.insert(message).second) note(monitor_, message);
}

void Server::for_each(std::size_t count, const std::function<void(std::size_t)>& body) const {
  const ThreadLimit workers(std::clamp<std::size_t>(count, 1, options_.parallel));
  parallel_for(count, body);
}

HttpResponse Server::send_in_turn(const std::string& body) {
  for (;; std::this_thread::sleep_for(kPoll)) {
    check_cancelled(monitor_);
    const std::lock_guard lock(mutex_);
    if (under_way_ == options_.parallel || Clock::now() < resume_) continue;
    ++under_way_;
    break;
  }
  const auto leave = [](Server* server) {
    const std::lock_guard lock(server->mutex_);
    --server->under_way_;
  };
  const std::unique_ptr<Server, decltype(leave)> turn(this, leave);
  return send(endpoint_.url, body, options_.timeout_seconds);
}

/// A server's wish for a pause holds for every request. False if it is too long to wait for.
bool Server::hold_back(std::chrono::seconds wait) {
  if (wait >= 5s) note_once(fmt::format("{} is busy, and asks to wait {} s", endpoint_.origin, wait.count()));
  const std::lock_guard lock(mutex_);
  if (wait > kLongestWait) {
    for (auto& [name, model] : models_) model.is_gone = true;
    return false;
  }
  resume_ = std::max(resume_, Clock::now() + wait);
  return true;
}

bool Server::still_answers(const std::string& model) {
  // Without a call left, nothing is asked anyway until the reserve is freed.
  if (!take_call()) return true;
  try {
    const HttpResponse response = send_in_turn(chat_request(probe_prompt(model), {}));
    return !is_passing(response.status) && remedy_for(response).empty();
  } catch (const NetworkError&) {
    return false;
  }
}

/// Calls in a row often share a text, such as one theme's summary, which may be all that the server fails on.
Server::Answer Server::give_up(std::string reason, const std::string& model) {
  std::unique_lock lock(mutex_);
  Model& state = models_[model];
  if (++state.failures_in_a_row == kMostFailuresInARow && !state.is_gone) {
    lock.unlock();
    const bool is_gone = !still_answers(model);
    lock.lock();
    state.is_gone = state.is_gone || is_gone;
    state.failures_in_a_row = 0;
  }
  return {Failure::kUnavailable, std::move(reason)};
}

Server::Answer Server::post(const std::string& body, const std::string& model) {
  for (int attempt = 1, unanswered = 0;; ++attempt) {
    if (const std::lock_guard lock(mutex_); models_[model].is_gone) {
      calls_ -= attempt == 1 ? 1 : 0;
      return {.failure = Failure::kUnavailable,
              .text = endpoint_.origin + " keeps failing, and is asked no more",
              .was_sent = attempt > 1};
    }
    HttpResponse response;
    try {
      response = send_in_turn(body);
    } catch (const NetworkError& error) {
      if (++unanswered == kAttemptsWithoutAnswer || attempt == kAttempts || !take_call())
        return give_up(error.what(), model);
    }
    if (response.status / 100 == 2) {
      trust(model);
      return {.text = std::move(response.body)};
    }
    if (response.status != 0) {
      if (const auto fault = fault_of_text(response)) return {fault, describe_error(response)};
      if (!remedy_for(response).empty()) {
        if (has_no_credit(response) || !is_trusted(model)) fail(response, model);
        return give_up(describe_error(response), model);
      }
      if (!is_passing(response.status)) return {Failure::kUnavailable, describe_error(response), true};
      if (!hold_back(response.retry_after) || attempt == kAttempts) return give_up(describe_error(response), model);
    }
    if (response.retry_after > 0s) continue;
    // Calls that failed together come back at different times.
    wait_for(kFirstBackOff * (1 << (attempt - 1)) * static_cast<int>(75 + hash_bytes(body, attempt) % 50) / 100,
             monitor_);
  }
}

}  // namespace conspect
