#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "conspect/error.h"
#include "conspect/monitor.h"
#include "net/http.h"

namespace conspect {

/// A file could not be had from the hub or its cache.
class DownloadError : public Error {
 public:
  using Error::Error;
};

/// Where the Hugging Face hub and its cache are.
struct HubSettings {
  std::string endpoint;
  std::string token;
  std::filesystem::path cache;
  bool offline = false;

  /// From HF_ENDPOINT, HF_TOKEN, HF_HUB_CACHE, HF_HOME and HF_HUB_OFFLINE, with the defaults of Hugging Face's
  /// own client.
  static HubSettings from_environment();
};

/// "name" or "owner/name", in the characters that the hub allows.
bool is_hub_name(std::string_view name);

/// One revision of a model on the hub, seen through the cache that Hugging Face's own client keeps and reads.
/// What the cache knows costs no request, and several processes may share it.
class HubModel {
 public:
  /// `commit` may be empty, for the cached revision or else the newest.
  HubModel(HubSettings settings, std::string name, std::string commit, Monitor monitor);

  /// The file's path, downloading it if need be; nothing if the model has no such file. Throws `DownloadError`.
  std::optional<std::filesystem::path> file(const std::string& name);
  /// Known once a file has been asked for.
  const std::string& commit() const { return commit_; }

 private:
  std::optional<std::filesystem::path> fetch(const std::string& name);
  HttpRequest request_for(const std::string& name) const;
  void adopt_commit(const HttpResponse& response);
  void download(const std::string& name, const std::string& checksum, std::uint64_t size) const;
  std::filesystem::path snapshot_path(const std::string& name) const;
  std::filesystem::path absence_path(const std::string& name) const;

  HubSettings settings_;
  std::string name_;
  std::string commit_;
  Monitor monitor_;
  std::filesystem::path folder_;
};

}  // namespace conspect
