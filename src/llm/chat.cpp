#include "llm/chat.h"

#include <fmt/core.h>

#include <array>

#include "base/ascii.h"
#include "base/task.h"
#include "llm/protocol.h"
#include "llm/server.h"
#include "text/display.h"

namespace conspect {

namespace {

// A cached reply is one of these lines, and then the text. Even a useless one was paid for, and would come again.
constexpr std::string_view kWhole = "stop\n";
constexpr std::string_view kCutOff = "length\n";
constexpr std::string_view kRefused = "refusal\n";

Reply interpret(std::string_view cached, const Prompt& prompt) {
  if (!cached.starts_with(kWhole)) return {cached.starts_with(kCutOff) ? Failure::kCutOff : Failure::kRefused};
  Reply reply{.text = std::string(cached.substr(kWhole.size()))};
  if (reply.text.empty()) return {Failure::kEmpty};
  if (prompt.schema.empty()) return reply;
  auto values = read_values(reply.text, prompt.schema);
  if (!values) return {Failure::kMalformed};
  reply.values = std::move(*values);
  return reply;
}

/// Without the parameter that a server's complaint names.
ServerDialect adapted(ServerDialect dialect, std::string_view complaint) {
  const auto names = [&](std::string_view word) { return complaint.find(word) != std::string_view::npos; };
  if (names("response_format") || names("json_schema")) dialect.takes_schema = false;
  if (names("temperature")) dialect.takes_temperature = false;
  if (names("max_completion_tokens")) {
    dialect.takes_max_tokens = false;
    dialect.reasons = true;
  }
  return dialect;
}

}  // namespace

std::string_view describe(Failure failure) {
  constexpr std::array kClauses{"the model refused",
                                "the reply was empty",
                                "the reply was cut off",
                                "the reply was malformed",
                                "the texts overflowed the model's context",
                                "the server gave no reply",
                                "the limit on calls was reached"};
  return kClauses.at(static_cast<std::size_t>(failure));
}

std::string_view Reply::at(const std::string& pointer) const {
  const auto found = values.find(pointer);
  return found == values.end() ? std::string_view() : found->second;
}

std::optional<double> Reply::number_at(const std::string& pointer) const {
  return number_in<double>(at(pointer));
}

std::size_t estimate_tokens(std::string_view text) {
  return (text.size() + 3) / 4;
}

struct Chat::State {
  Reply call(const Prompt& prompt, const std::string& key);

  Server server;
  ReplyCache cache;
  Monitor monitor;
  std::map<std::string, Estimate> shares;
  std::size_t cached_replies = 0;
  std::size_t unasked = 0;
  /// Guards the rest.
  std::mutex mutex;
  std::map<std::string, ServerDialect> dialects;
  std::size_t tokens = 0;
};

Reply Chat::State::call(const Prompt& prompt, const std::string& key) {
  std::unique_lock lock(mutex);
  for (ServerDialect dialect = dialects[prompt.model];;) {
    lock.unlock();
    const std::string request = chat_request(prompt, dialect);
    const Server::Answer answer = server.post(request, prompt.model);
    const auto completion = answer.failure ? std::nullopt : read_completion(answer.text);
    ServerDialect better = answer.is_rejected ? adapted(dialect, answer.text) : dialect;
    if (completion && completion->has_reasoned) better.reasons = true;
    lock.lock();
    if (better != dialect) dialects[prompt.model] = better;
    if (completion) tokens += completion->tokens > 0 ? completion->tokens : estimate_tokens(request + completion->text);
    if (better != dialect && (answer.is_rejected || (completion && completion->is_cut_off))) {
      if (!answer.is_rejected && !server.take_call()) return {Failure::kOverBudget};
      dialect = better;
      continue;
    }
    lock.unlock();
    if (answer.failure == Failure::kUnavailable) server.note_once("A call failed: " + answer.text);
    if (!completion) return {.failure = answer.failure.value_or(Failure::kMalformed), .was_asked = answer.was_sent};
    const std::string_view ending = completion->is_refused ? kRefused : completion->is_cut_off ? kCutOff : kWhole;
    const std::string reply = fmt::format("{}{}", ending, server.without_key(completion->text));
    cache.keep(key, reply);
    return interpret(reply, prompt);
  }
}

Chat::Chat(const LlmOptions& options, ReplyCache cache, const Monitor& monitor)
    : state_(new State{Server(chat_endpoint(options), options, monitor), std::move(cache), monitor}) {}

Chat::~Chat() = default;

void Chat::expect(const std::string& stage, Estimate share) {
  state_->shares[stage] = share;
}

void Chat::check_model(const std::string& model, const std::string& option) {
  if (model.empty() || !state_->server.add_model(model, option)) return;
  const Prompt probe = probe_prompt(model);
  ask({&probe, 1}, "Trying " + option);
}

void Chat::reserve(std::size_t calls) {
  state_->server.reserve(calls);
}

std::size_t Chat::unasked() const {
  return state_->unasked;
}

std::vector<Reply> Chat::ask(std::span<const Prompt> prompts, const std::string& stage) {
  struct Call {
    std::size_t place;
    Prompt prompt;
    std::string key;
  };
  Server& server = state_->server;
  std::vector<Reply> replies(prompts.size());
  std::vector<Call> calls;
  std::map<std::string, std::size_t> first_by_key;
  std::vector<std::size_t> firsts;
  Estimate batch;
  for (std::size_t place = 0; place < prompts.size(); ++place) {
    check_cancelled(state_->monitor);
    Prompt prompt = prompts[place];
    if (prompt.model.empty()) prompt.model = server.endpoint().model;
    const std::string request = chat_request(prompt, {});
    const std::string key = server.cache_key(request);
    firsts.push_back(first_by_key.emplace(key, place).first->second);
    if (firsts.back() != place) continue;
    if (const auto cached = state_->cache.find(key)) {
      replies[place] = interpret(*cached, prompt);
      ++state_->cached_replies;
      server.trust(prompt.model);
    } else if (server.take_call()) {
      batch = {batch.calls + 1, batch.tokens + estimate_tokens(request) + prompt.max_tokens / 2};
      calls.push_back({place, std::move(prompt), key});
    } else {
      replies[place] = {.failure = Failure::kOverBudget, .was_asked = false};
    }
  }

  Estimate total;
  for (const auto& [name, share] : state_->shares) total = {total.calls + share.calls, total.tokens + share.tokens};
  if (!calls.empty()) server.announce(total.calls >= batch.calls ? total : batch);
  Task task(state_->monitor, stage, static_cast<double>(calls.size()));
  server.for_each(calls.size(), [&](std::size_t index) {
    replies[calls[index].place] = state_->call(calls[index].prompt, calls[index].key);
    task.advance();
  });
  for (std::size_t place = 0; place < prompts.size(); ++place) {
    if (firsts[place] != place) replies[place] = replies[firsts[place]];
    state_->unasked += replies[place].was_asked ? 0 : 1;
  }
  return replies;
}

void Chat::note_usage() const {
  note(state_->monitor, fmt::format("{}: {} and {}; {} answered from the cache", state_->server.endpoint().origin,
                                    counted(state_->server.calls(), "call"), counted(state_->tokens, "token"),
                                    with_commas(state_->cached_replies)));
}

}  // namespace conspect
