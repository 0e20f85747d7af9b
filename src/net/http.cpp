#include "net/http.h"

#include <curl/curl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>

#include "base/ascii.h"
#include "base/environment.h"
#include "base/task.h"

namespace conspect {

namespace {

constexpr int kMaxRedirects = 10;
constexpr long kConnectSeconds = 20;
constexpr long kStallSeconds = 120;
constexpr int kPollMilliseconds = 100;
constexpr std::size_t kLargestExchangeBytes = std::size_t{64} << 20U;

bool is_loopback(std::string_view origin) {
  const std::size_t start = origin.find("//") + 2;
  const std::string_view host = origin.substr(start, origin.rfind(':') - start);
  return host == "localhost" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string_view::npos);
}

/// One request and its response, with no redirect followed. Without a sink it is a HEAD request.
class Transfer {
 public:
  Transfer(const HttpRequest& request, const BodySink* sink) : origin_(origin_of(request.url)), sink_(sink) {
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_USERAGENT, "conspect/" CONSPECT_VERSION);
    set(CURLOPT_NOBODY, sink == nullptr ? 1L : 0L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_QUICK_EXIT, 1L);  // or cancelling would wait for a slow name lookup
    set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_LOW_SPEED_TIME, kStallSeconds);
    set(CURLOPT_ERRORBUFFER, error_.data());
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
    if (request.from_byte > 0) set(CURLOPT_RANGE, fmt::format("{}-", request.from_byte).c_str());
    if (!request.bearer_token.empty()) {
      set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
      set(CURLOPT_XOAUTH2_BEARER, request.bearer_token.c_str());
    }
    if (const auto file = environment({"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"})) {
      set(CURLOPT_CAINFO, file->c_str());
    }
    if (const auto folder = environment({"SSL_CERT_DIR"})) set(CURLOPT_CAPATH, folder->c_str());
  }

  /// Makes it a request of `http_exchange`, whose sink gets the body of an error too. `json` must outlive this.
  void exchange(const std::optional<std::string>& json, double seconds) {
    takes_errors_ = true;
    set(CURLOPT_LOW_SPEED_LIMIT, 0L);  // a model may think for long in silence
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(std::clamp(seconds * 1000, 1.0, 1e9)));
    set(CURLOPT_NOPROXY, origin_.starts_with("http:") || is_loopback(origin_) ? "*" : nullptr);
    if (!json) return;
    headers_.reset(curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:"));
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(json->size()));
    set(CURLOPT_POSTFIELDS, json->c_str());
  }

  HttpResponse run(const Monitor& monitor) {
    curl_multi_add_handle(multi_.get(), easy_.get());
    for (int running = 1; curl_multi_perform(multi_.get(), &running) == CURLM_OK && running > 0;) {
      check_cancelled(monitor);
      curl_multi_poll(multi_.get(), nullptr, 0, kPollMilliseconds, nullptr);
    }
    if (sink_failure_) std::rethrow_exception(sink_failure_);
    int queued = 0;
    const CURLMsg* message = curl_multi_info_read(multi_.get(), &queued);
    const CURLcode code = message != nullptr ? message->data.result : CURLE_FAILED_INIT;
    if (code != CURLE_OK) {
      throw NetworkError(fmt::format("{}: {}", origin_, error_[0] != '\0' ? error_.data() : curl_easy_strerror(code)));
    }
    curl_off_t wait = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RETRY_AFTER, &wait);
    HttpResponse response{.status = status(), .retry_after = std::chrono::seconds(std::max<curl_off_t>(wait, 0))};
    for (curl_header* header = nullptr;
         (header = curl_easy_nextheader(easy_.get(), CURLH_HEADER, -1, header)) != nullptr;) {
      response.headers[ascii_lower(header->name)] = header->value;
    }
    return response;
  }

  /// Empty unless the response was a redirect.
  std::string redirect() const {
    char* url = nullptr;
    curl_easy_getinfo(easy_.get(), CURLINFO_REDIRECT_URL, &url);
    return url != nullptr ? url : "";
  }

 private:
  template <typename Value>
  void set(CURLoption option, Value value) {
    curl_easy_setopt(easy_.get(), option, value);
  }

  long status() const {
    long code = 0;
    curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &code);
    return code;
  }

  static std::size_t receive(char* bytes, std::size_t /*always one*/, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    try {
      const long status = transfer.status();
      if (transfer.sink_ != nullptr && (status / 100 == 2 || transfer.takes_errors_))
        (*transfer.sink_)(status, {bytes, size});
      return size;
    } catch (...) {
      transfer.sink_failure_ = std::current_exception();
      return CURL_WRITEFUNC_ERROR;
    }
  }

  std::string origin_;
  const BodySink* sink_;
  bool takes_errors_ = false;
  std::exception_ptr sink_failure_;
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::array<char, CURL_ERROR_SIZE> error_{};
  // In this order: cleaning up the easy handle takes it out of the multi handle.
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{curl_multi_init(), curl_multi_cleanup};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

HttpResponse follow_redirects(HttpRequest request, const BodySink* sink, const Monitor& monitor) {
  const std::string home = origin_of(request.url);
  for (int hop = 0; hop <= kMaxRedirects; ++hop) {
    Transfer transfer(request, sink);
    HttpResponse response = transfer.run(monitor);
    request.url = transfer.redirect();
    if (request.url.empty()) return response;
    if (origin_of(request.url) != home) {
      if (sink == nullptr) return response;
      request.bearer_token.clear();
    }
  }
  throw NetworkError(home + ": too many redirects");
}

}  // namespace

std::string origin_of(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
  if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) {
    throw InputError(fmt::format("\"{}\" is not a web address; it should start with https://", url));
  }
  const auto part = [&](CURLUPart which) {
    char* value = nullptr;
    curl_url_get(parsed.get(), which, &value, CURLU_DEFAULT_PORT);
    const std::unique_ptr<char, decltype(&curl_free)> owner(value, curl_free);
    return ascii_lower(value != nullptr ? value : "");
  };
  return fmt::format("{}://{}:{}", part(CURLUPART_SCHEME), part(CURLUPART_HOST), part(CURLUPART_PORT));
}

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

HttpResponse http_head(const HttpRequest& request, const Monitor& monitor) {
  return follow_redirects(request, nullptr, monitor);
}

HttpResponse http_get(const HttpRequest& request, const BodySink& sink, const Monitor& monitor) {
  return follow_redirects(request, &sink, monitor);
}

HttpResponse http_exchange(const HttpRequest& request, const std::optional<std::string>& json, double seconds,
                           const Monitor& monitor) {
  std::string body;
  const BodySink sink = [&](long /*status*/, std::string_view bytes) {
    if (body.size() > kLargestExchangeBytes) throw NetworkError(origin_of(request.url) + ": the response has no end");
    body += bytes;
  };
  Transfer transfer(request, &sink);
  transfer.exchange(json, seconds);
  HttpResponse response = transfer.run(monitor);
  response.body = std::move(body);
  return response;
}

}  // namespace conspect
