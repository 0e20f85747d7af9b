// The input is XML parts, divided by form feeds. They are zipped here, since mutation cannot keep a checksum right.

#include <zlib.h>

#include "harness.h"

namespace {

std::string little_endian(std::uint64_t value, unsigned bytes) {
  std::string text;
  for (unsigned index = 0; index < bytes; ++index) text += static_cast<char>(value >> (8 * index));
  return text;
}

/// A zip file whose parts are stored as they are.
class StoredZip {
 public:
  void add(std::string_view name, std::string_view content) {
    const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(content.data()), content.size());
    const std::string size = little_endian(content.size(), 4);
    const std::string fields = little_endian(20, 2) + std::string(8, '\0') + little_endian(checksum, 4) + size + size +
                               little_endian(name.size(), 4);
    index_.append("PK\1\2" + little_endian(20, 2) + fields + std::string(10, '\0') + little_endian(body_.size(), 4))
        .append(name);
    body_.append("PK\3\4" + fields).append(name).append(content);
    ++parts_;
  }

  std::string bytes() const {
    const std::string count = little_endian(parts_, 2);
    return body_ + index_ + "PK\5\6" + std::string(4, '\0') + count + count + little_endian(index_.size(), 4) +
           little_endian(body_.size(), 6);
  }

 private:
  std::string body_;
  std::string index_;
  std::size_t parts_ = 0;
};

constexpr std::string_view kLinks =
    R"(<a><Relationship Id="1" Type="worksheet" Target="1.xml"/><Relationship Id="2" Type="worksheet" Target="2.xml"/>)"
    R"(<Relationship Type="sharedStrings" Target="strings.xml"/><Relationship Type="styles" Target="styles.xml"/></a>)";

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::string_view rest = conspect::fuzz::as_text(data, size);
  StoredZip zip;
  if (rest.find('\f') == std::string_view::npos) {
    zip.add("word/document.xml", rest);
  } else {
    zip.add("xl/_rels/workbook.xml.rels", kLinks);
    for (const char* name : {"xl/workbook.xml", "xl/strings.xml", "xl/styles.xml", "xl/1.xml", "xl/2.xml"}) {
      const std::string_view part = rest.substr(0, rest.find('\f'));
      zip.add(name, part);
      rest.remove_prefix(std::min(rest.size(), part.size() + 1));
    }
  }
  conspect::fuzz::read_file(zip.bytes(), "");
  return 0;
}
