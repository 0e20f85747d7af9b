#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "conspect/error.h"
#include "conspect/monitor.h"

namespace conspect {

/// No answer came, or it broke off.
class NetworkError : public Error {
 public:
  using Error::Error;
};

struct HttpRequest {
  std::string url;
  /// Sent to the scheme, host and port of `url`, and never to any other that a redirect names.
  std::string bearer_token;
  /// Asks for the body from this byte on. A server may ignore that, and answer 200 rather than 206.
  std::uint64_t from_byte = 0;
};

struct HttpResponse {
  long status = 0;
  /// By lower-case name.
  std::map<std::string, std::string> headers;
  /// From Retry-After, be that a number or a date.
  std::chrono::seconds retry_after{};
  /// Only `http_exchange` fills it.
  std::string body;

  /// Empty if there is none.
  std::string header(const std::string& name) const;
};

/// Receives a successful response's body, piece by piece.
using BodySink = std::function<void(long status, std::string_view bytes)>;

/// Scheme, host and port: no password, path or signed query, so it is also what errors may show.
std::string origin_of(const std::string& url);

// These honour the usual proxy variables, and CURL_CA_BUNDLE, REQUESTS_CA_BUNDLE, SSL_CERT_FILE and SSL_CERT_DIR.

/// Follows redirects on the same host only; a redirect to another host is the response.
HttpResponse http_head(const HttpRequest& request, const Monitor& monitor);

/// Follows all redirects.
HttpResponse http_get(const HttpRequest& request, const BodySink& sink, const Monitor& monitor);

/// Posts `json`, or without it gets the URL, and gives up after `seconds`. As the request is private, it follows no
/// redirect, and goes through no proxy that could read it: only HTTPS to another machine does.
HttpResponse http_exchange(const HttpRequest& request, const std::optional<std::string>& json, double seconds,
                           const Monitor& monitor);

}  // namespace conspect
