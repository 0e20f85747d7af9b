// What needs no server; tests/cli/test_download.py has the rest.

#include "net/hub.h"

#include <fcntl.h>
#include <gmock/gmock.h>

#include "net/checksum.h"
#include "support/files.h"

namespace conspect {
namespace {

TEST(Checksum, IsASha256OrAGitBlobId) {
  const test::ScratchFolder folder;
  const File file(folder.write("file", "abc"), O_RDONLY);
  EXPECT_TRUE(has_checksum(file, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", {}));
  EXPECT_TRUE(has_checksum(file, "f2ba8f84ab5c1bce84a7b441cb1959cfc7093b7f", {}));
  EXPECT_FALSE(has_checksum(file, std::string(64, 'a'), {}));
  EXPECT_THROW(has_checksum(file, std::string(64, 'a'), {.cancelled = [] { return true; }}), Cancelled);
}

TEST(HubName, CannotLeaveItsFolderOrChangeTheAddress) {
  for (const char* name : {"model", "owner/all-MiniLM_v1.5"}) EXPECT_TRUE(is_hub_name(name)) << name;
  for (const char* name : {"", "/model", "owner/", "a/b/c", "../model", "a..b", "a--b", "a b", "a?b", "a#b", "a\\b"}) {
    EXPECT_FALSE(is_hub_name(name)) << name;
  }
}

TEST(HubModel, AnswersFromTheCacheWhenOffline) {
  const test::ScratchFolder cache;
  const std::string commit(40, 'c');
  cache.write("models--owner--model/refs/main", commit + "\n");
  const auto config = cache.write("models--owner--model/snapshots/" + commit + "/config.json", "{}");
  cache.write("models--owner--model/.no_exist/" + commit + "/modules.json", "");
  const HubSettings settings{.cache = cache.path(), .offline = true};
  HubModel model(settings, "owner/model", "", {});
  EXPECT_EQ(model.file("config.json"), config);
  EXPECT_EQ(model.file("modules.json"), std::nullopt);
  EXPECT_THROW(model.file("tokenizer.json"), DownloadError);
  EXPECT_THROW(HubModel(settings, "owner/model", std::string(40, 'd'), {}).file("config.json"), DownloadError);
}

}  // namespace
}  // namespace conspect
