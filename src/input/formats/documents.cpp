#include "input/formats/documents.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>

#include "base/task.h"
#include "input/encoding.h"
#include "input/formats/archive.h"
#include "input/limits.h"
#include "text/display.h"

namespace conspect {

namespace {

/// Joins pieces of text, with the widest gap asked for between each two.
class Prose {
 public:
  enum Gap : std::uint8_t { none, space, line, paragraph };

  explicit Prose(std::string_view place) : place_(place) {}

  void separate(Gap gap) { gap_ = std::max(gap_, gap); }

  void append(std::string_view piece) {
    static constexpr std::array<std::string_view, 4> kGaps = {"", " ", "\n", "\n\n"};
    if (piece.empty()) return;
    if (!text_.empty()) text_ += kGaps[gap_];
    gap_ = none;
    text_ += piece;
    if (text_.size() > kMaxCellBytes) refuse_long_cell(place_);
  }

  const std::string& text() const { return text_; }

 private:
  std::string_view place_;
  std::string text_;
  Gap gap_ = none;
};

class HtmlReader : public XmlHandler {
 public:
  explicit HtmlReader(const ReadContext& context) : context_(context), prose_(context.name) {}

  void start(std::string_view name, const XmlAttributes& /*attributes*/) override {
    check_cancelled(context_.monitor);
    if (++depth_ > kMaxHtmlDepth) {
      throw InputError(fmt::format("{}: its tags are nested deeper than the limit of {}. Save it as plain text.",
                                   context_.name, with_commas(kMaxHtmlDepth)));
    }
    if (hidden_from_ == 0 && std::ranges::count(kHidden, name) > 0) hidden_from_ = depth_;
    if (name == "pre") ++preformatted_;
    separate_at(name);
  }

  void end(std::string_view name) override {
    if (hidden_from_ == depth_) hidden_from_ = 0;
    if (name == "pre" && preformatted_ > 0) --preformatted_;
    if (depth_ > 0) --depth_;
    separate_at(name);
  }

  void text(std::string_view piece) override {
    if (hidden_from_ != 0) return;
    while (!piece.empty()) {
      const std::size_t end = std::min(piece.find_first_of(" \t\r\n\f"), piece.size());
      prose_.append(piece.substr(0, end));
      if (end == piece.size()) return;
      prose_.separate(preformatted_ > 0 && piece[end] == '\n' ? Prose::line : Prose::space);
      piece.remove_prefix(end + 1);
    }
  }

  const std::string& result() const { return prose_.text(); }

 private:
  static constexpr auto kHidden = std::to_array<std::string_view>(
      {"title", "script", "style", "nav", "noscript", "template", "svg", "select", "xml"});
  static constexpr auto kBlocks = std::to_array<std::string_view>(
      {"p",       "div",     "h1",     "h2",     "h3",    "h4",   "h5",        "h6",
       "ul",      "ol",      "dl",     "hr",     "table", "pre",  "main",      "blockquote",
       "section", "article", "header", "footer", "aside", "form", "figcaption"});

  void separate_at(std::string_view name) {
    if (std::ranges::count(kBlocks, name) > 0) prose_.separate(Prose::paragraph);
    if (name == "br" || name == "li" || name == "tr" || name == "dt" || name == "dd") prose_.separate(Prose::line);
    if (name == "td" || name == "th") prose_.separate(Prose::space);
  }

  const ReadContext& context_;
  Prose prose_;
  std::size_t depth_ = 0;
  std::size_t hidden_from_ = 0;
  std::size_t preformatted_ = 0;
};

class DocxReader : public XmlHandler {
 public:
  explicit DocxReader(std::string_view place) : prose_(place) {}

  void start(std::string_view name, const XmlAttributes& /*attributes*/) override {
    in_text_ = name == "t";
    if (is_left_out(name)) ++left_out_;
    if (left_out_ > 0) return;
    if (name == "p") prose_.separate(Prose::paragraph);
    if (name == "br" || name == "cr") prose_.separate(Prose::line);
    if (name == "tab") prose_.separate(Prose::space);
    if (name == "noBreakHyphen") prose_.append("-");
  }

  void end(std::string_view name) override {
    in_text_ = false;
    if (is_left_out(name)) --left_out_;
    if (name == "p" && left_out_ == 0) prose_.separate(Prose::paragraph);
  }

  void text(std::string_view piece) override {
    if (in_text_ && left_out_ == 0) prose_.append(piece);
  }

  const std::string& result() const { return prose_.text(); }

 private:
  /// A text box's copy for older programs, deleted and moved text, and phonetic guides.
  static bool is_left_out(std::string_view name) {
    return name == "Fallback" || name == "del" || name == "moveFrom" || name == "rt";
  }

  Prose prose_;
  bool in_text_ = false;
  std::size_t left_out_ = 0;
};

}  // namespace

std::string html_text(std::string_view html, const ReadContext& context) {
  if (html.size() > INT_MAX) refuse_long_cell(context.name);
  HtmlReader reader(context);
  std::string without_nul(html);  // at which libxml2 would stop
  std::erase(without_nul, '\0');
  parse_html(without_nul, reader);
  return valid_utf8(reader.result());
}

std::string docx_text(std::string_view bytes, const ReadContext& context) {
  Archive archive(bytes, context);
  DocxReader reader(context.name);
  archive.parse(archive.main_part(), reader);
  return reader.result();
}

}  // namespace conspect
